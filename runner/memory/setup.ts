import { parse, stringify } from "yaml";
import type { Config } from "../../crds/config.ts";
import { formatProblems, merge, parseConfigFile } from "../../crds/config-file.ts";
import type { Report } from "../../crds/report.ts";
import { RunError } from "../../crds/verdict.ts";
import { shorten } from "../../lib/text.ts";
import { Annex } from "../agents/annex.ts";
import { needsRescue, type Rerun, startedNothing } from "../agents/setup/needs-rescue.ts";
import { onBothSides, type RunContext } from "../engine/context.ts";
import type { Project } from "../engine/start/sides.ts";
import { configFileOf, yamlWithOverlay } from "../project/config-text.ts";
import type { Source, Sources } from "../project/source.ts";

const saysHowToStart = ({ compose, services = {} }: Config) =>
  Boolean(compose) ||
  Object.values(services).some(({ start, image, dockerfile, preset }) => !preset && (start || image || dockerfile));

/** Whether memory has a set-up, and the repository leaves room for one. */
export const hasSetupInReserve = ({ memory, configs }: RunContext): boolean =>
  memory?.setup !== undefined && ![configs.base, configs.head].some(saysHowToStart);

/**
 * The run again with the remembered set-up, where `first` started nothing. Detection has its turn first, so that a
 * set-up which the app has outgrown does no harm. Where it does not help, `first` comes back with a note.
 */
export async function withRememberedSetup(
  context: RunContext,
  specs: Project["specs"],
  first: Report,
  rerun: Rerun,
): Promise<Report> {
  const { memory, sandbox, sources, scratch, redactor, progress, signal, graphCacheDir, output } = context;
  if (!memory?.setup || !hasSetupInReserve(context) || !needsRescue(first, { specs })) return first;
  const { yaml, origin } = memory.setup;
  const noting = (report: Report, text: string) => ({ ...report, notes: [{ text }, ...report.notes] });
  const unused = (why: string) => noting(first, `The set-up remembered from ${origin.label} was not used: ${why}.`);
  if (!sandbox.isolation.isolated) return unused("a model wrote its commands, and the app is not isolated");
  const { config, problems } = parseConfigFile(Buffer.from(yaml), "trialrun.yaml");
  if (problems) return unused(`it is not valid (${formatProblems(problems.slice(0, 1))})`);

  // The rest of the file is the repository's config of that day.
  const underlay = { services: config.services ?? {}, ...(config.mocks && { mocks: config.mocks }) };
  progress({ state: "doing", message: `Starting the app with the set-up from ${origin.label}` });
  await onBothSides((role) => sandbox.removeSide(role));
  const environment = { scratch, redactor, progress, signal, graphCacheDir, output };
  const report = await Annex.during(sandbox, (annex) => rerun({ ...environment, sandbox: annex }, underlay)).catch(
    (error) => (error instanceof RunError && error.reason === "InvalidConfig" ? error : Promise.reject(error)),
  );
  if (report instanceof RunError) return unused(shorten(report.message, 300));
  if (startedNothing(report) || report.ran.services.length === 0) return unused("the app no longer starts with it");
  const failsToStart = report.findings.some(({ kind, blocking }) => blocking && /^(build|start)-failure$/.test(kind));
  const gone = failsToStart ? await removedFileIn(stringify(underlay.services), sources) : undefined;
  if (gone) return unused(`it names ${gone}, which the change moves or removes`);

  const path = await context.recorder.file("trialrun.yaml", await fileWith(underlay, sources.head));
  const advice = `Detection could not start the app, so it ran with the set-up that a model worked out in ${origin.label}. Read ${path} of this report, and commit it.`;
  return noting(report, advice);
}

/** What to commit: the project's own file, if it has one, with the set-up in its gaps. */
async function fileWith(underlay: Config, head: Source): Promise<string> {
  const own = (await configFileOf(head)) ?? "";
  const filled = merge(underlay, parse(own) ?? {}) as Config;
  return yamlWithOverlay(own, { services: filled.services, ...(underlay.mocks && { mocks: filled.mocks }) });
}

/** An author cannot be blamed for not updating a config that the repository does not have. */
async function removedFileIn(commands: string, { head, base }: Sources): Promise<string | undefined> {
  const changes = await head.changesSince(base);
  const removed = changes.flatMap(({ paths }) => (paths.base && paths.base !== paths.head ? [paths.base] : []));
  return removed.find((path) => commands.includes(path.slice(path.lastIndexOf("/") + 1)));
}
