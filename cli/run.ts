import { join } from "node:path";
import { parseConfigFile } from "../crds/config-file.ts";
import type { Report } from "../crds/report.ts";
import type { Reproduction } from "../crds/reproduction.ts";
import { exitCodes } from "../crds/verdict.ts";
import type { Redactor } from "../lib/redact.ts";
import { readPatches } from "../report/patches.ts";
import { renderTerminal } from "../report/terminal/text.ts";
import type { AgentsChoice } from "../runner/agents/agents.ts";
import { modelFromEnvironment } from "../runner/agents/model/access.ts";
import { runTrial } from "../runner/engine/run.ts";
import { errorReport } from "../runner/engine/verdict/error-report.ts";
import { asReview } from "../runner/engine/verdict/review-report.ts";
import { Checkout } from "../runner/project/checkout.ts";
import { orThrow } from "../runner/project/configs.ts";
import type { Sources } from "../runner/project/source.ts";
import { decodeText } from "../runner/project/texts.ts";
import { endpointFeed, isAddress, tokenVariable } from "../runner/telemetry/feeds/endpoint.ts";
import { fileFeed } from "../runner/telemetry/feeds/files.ts";
import { agentTextOf } from "./agent-output.ts";
import { chosenSources, withNotes } from "./chosen-sources.ts";
import type { ClusterOptions } from "./cluster/kubectl.ts";
import { type LocalOptions, localRedactor, readUserFile, withLocalSandbox } from "./local-run.ts";
import { type Recollection, remembering } from "./memory/remembering.ts";
import { nearPath } from "./near-path.ts";
import { OutputFolder, reportFiles, reportJson } from "./output-folder.ts";
import { quietDisplay } from "./progress.ts";
import { spellPullName } from "./pull/pull-name.ts";

export interface RunOptions extends LocalOptions, ClusterOptions {
  cluster?: boolean;
  repository?: string;
  useLogins?: boolean;
  timeout?: string;
  keepFor?: string;
  /** A review of the whole repository, with no base. */
  all?: boolean;
  base?: string;
  config?: string;
  out?: string;
  json?: boolean;
  agent?: boolean;
  seed?: number;
  telemetry?: string[];
  description?: string;
  maxSides?: number;
  memory?: boolean;
  /** What earlier commits of the same change broke, in place of what memory has. */
  earlier?: Reproduction[];
}

/** A run, with its files written. It prints no result, and an error is a report too. */
export async function tryChange(dir: string, options: RunOptions): Promise<{ report: Report; out: OutputFolder }> {
  const out = new OutputFolder(options.out);
  const redactor = localRedactor();
  const produced = redactor.redactValue(await produceReport(dir, options, out, redactor));
  const report = options.all ? asReview(produced) : produced;
  if (out.isUsed) await out.putReport(report);
  return { report, out };
}

export async function runCommand(dir: string, options: RunOptions): Promise<number> {
  const { report, out } = await tryChange(dir, options.agent ? { ...options, display: quietDisplay } : options);
  if (options.agent) {
    process.stdout.write(`${await agentTextOf(report, out, { ...options, dir })}\n`);
    return exitCodes[report.verdict];
  }
  const pathOf = (path: string) => nearPath(join(out.dir, path));
  if (options.json) {
    process.stdout.write(reportJson(report));
  } else {
    const stream = report.verdict === "Error" ? process.stderr : process.stdout;
    const patches = await readPatches(report, out.read);
    stream.write(`\n${renderTerminal(report, { colour: stream.isTTY && stream.hasColors(), pathOf, patches })}\n`);
  }
  if (options.pr && report.findings.length > 0)
    process.stderr.write(
      `A replay tries the working tree. For the pull request, add --pr ${spellPullName(options.pr)}.\n`,
    );
  if (out.isUsed) process.stderr.write(`Report: ${pathOf(reportFiles.page)}\n`);
  return exitCodes[report.verdict];
}

async function produceReport(dir: string, options: RunOptions, out: OutputFolder, redactor: Redactor): Promise<Report> {
  let sources: Sources | undefined;
  try {
    await out.check();
    const { config } = options;
    const replacement = config === undefined ? undefined : orThrow(parseConfigFile(await readUserFile(config), config));
    if (options.cluster) return await (await import("./cluster/run.ts")).runOnCluster(dir, options, replacement, out);
    const agents = await chooseAgents(options);
    return await withLocalSandbox({ ...options, project: dir }, redactor, async (environment) => {
      const checkout = await Checkout.open(dir, environment.scratch, environment.signal);
      if (options.pr) environment.progress({ state: "doing", message: `Fetching #${options.pr.number}` });
      const chosen = await chosenSources(checkout, options, out.ownFiles);
      sources = chosen.sources;
      if (agents) agents.description ??= chosen.description;
      const feeds = (options.telemetry ?? []).map((place) => feedAt(place, environment.signal));
      const trial = { sources, evidence: out, replacement, feeds, agents, seed: options.seed };
      const run = async ({ memory, earlier }: Recollection) =>
        redactor.redactValue(await runTrial(environment, { ...trial, memory, earlier: options.earlier ?? earlier }));
      const place = { dir, checkout, sources, read: out.read, isReview: options.all };
      const report = await (options.memory === false ? run({ earlier: [] }) : remembering(place, run));
      return withNotes(report, checkout);
    });
  } catch (error) {
    if (process.env.TRIALRUN_LOG_LEVEL === "debug") console.error(error);
    await out.discard();
    return errorReport(error, sources);
  }
}

const feedAt = (place: string, signal: AbortSignal) =>
  isAddress(place) ? endpointFeed(place, { token: process.env[tokenVariable], signal }) : fileFeed(place, signal);

async function chooseAgents({ description: file, maxSides }: RunOptions): Promise<AgentsChoice | undefined> {
  const description = file === undefined ? undefined : decodeText(await readUserFile(file));
  const model = modelFromEnvironment(process.env);
  return model && { model, description, maxSides };
}
