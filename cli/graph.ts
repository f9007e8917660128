import { existsSync, realpathSync } from "node:fs";
import { extname, isAbsolute, relative } from "node:path";
import { exitCodes, RunError } from "../crds/verdict.ts";
import { messageOf, oneLine, plural, printable } from "../lib/text.ts";
import { impactTally, viaWords } from "../report/review-words.ts";
import { entryPointsFirst } from "../report/select.ts";
import { answer, findNodes, mentionOf, notFound, relativesOf } from "../runner/graph/answer.ts";
import { impactOf } from "../runner/graph/impact.ts";
import { GraphFailure, type LaunchOptions, surveyChange, surveyCommit } from "../runner/graph/process/launch.ts";
import { Checkout } from "../runner/project/checkout.ts";
import { orThrow, readConfig } from "../runner/project/configs.ts";
import type { ServiceSpec } from "../runner/project/services.ts";
import type { Source } from "../runner/project/source.ts";
import { resolveServices } from "../runner/project/stack.ts";
import { removeFolder } from "../runner/sandbox/local/cleanup.ts";
import { graphCacheDir, makeScratchFolder } from "./local-run.ts";
import { watchForStop } from "./stop.ts";

export interface GraphCommandOptions {
  head?: string;
  base?: string;
  json?: boolean;
  cache: boolean;
}

export const relativesCommand = (
  question: "callers" | "callees",
  written: string,
  dir: string,
  options: GraphCommandOptions,
): Promise<number> =>
  withCheckout(dir, options, async (checkout, graphOptions) => {
    const head = await checkout.head(options.head, []);
    const { graph } = await surveyCommit(head, await servicesOf(head), graphOptions);
    const { skipped } = graph;
    const subject = withinProject(written, dir);
    const found = findNodes(graph, subject);
    if (found.length === 0) throw new RunError("BadUsage", notFound(graph, subject));
    if (!options.json) return [answer(graph, question, subject, Number.POSITIVE_INFINITY), ...skippedLines(skipped)];
    return { matches: found.map((node) => ({ ...mentionOf(node), [question]: relativesOf(node, question) })), skipped };
  });

export const impactCommand = (dir: string, options: GraphCommandOptions): Promise<number> =>
  withCheckout(dir, options, async (checkout, graphOptions) => {
    const sources = await checkout.sources(options.head, options.base, []);
    const head = await servicesOf(sources.head);
    const impact = impactOf(await surveyChange(sources, { head, base: head }, graphOptions));
    if (options.json) return impact;
    const entries = entryPointsFirst(impact.entries).flatMap((entry) => [
      `  ${oneLine(`${entry.kind} ${entry.name} at ${entry.file}:${entry.line}`)}${entry.service ? ` [${entry.service}]` : ""}`,
      `    ${entry.via.length > 0 ? `via ${oneLine(viaWords(entry))}` : "changed"}`,
    ]);
    const heading =
      entries.length > 0
        ? `What leads to the change: ${impactTally(impact)}`
        : `No route, page, command or function leads to a change since ${sources.base.commit.label}.`;
    return [heading, ...entries, ...skippedLines(impact.skipped)];
  });

/** The graph knows a file by its path in the project, and an editor copies the whole path. */
function withinProject(subject: string, dir: string): string {
  const file = subject.replace(/(:[^:/]+)+$/, "");
  const isFile = isAbsolute(file) && extname(file) !== "" && existsSync(file);
  const path = isFile ? relative(realpathSync(dir), realpathSync(file)) : "..";
  return path.startsWith("..") ? subject : path + subject.slice(file.length);
}

/** Prints what `work` gives: lines of text, or else JSON. */
async function withCheckout(
  dir: string,
  { cache }: GraphCommandOptions,
  work: (checkout: Checkout, options: LaunchOptions) => Promise<string[] | object>,
): Promise<number> {
  const scratch = await makeScratchFolder();
  const { signal, release } = watchForStop();
  try {
    const options = { signal, cacheDir: cache ? graphCacheDir() : undefined };
    const result = await work(await Checkout.open(dir, scratch, signal), options);
    console.log(Array.isArray(result) ? printable(result.join("\n")) : JSON.stringify(result, undefined, 2));
    return exitCodes.Passed;
  } catch (error) {
    if (!(error instanceof GraphFailure)) throw error;
    console.error(printable(`Error: The graph could not be built: ${error.message}.`));
    return exitCodes.Error;
  } finally {
    await removeFolder(scratch);
    release();
  }
}

/** Nothing is started, so a config that cannot be used costs only the names of the services. */
async function servicesOf(source: Source): Promise<ServiceSpec[]> {
  try {
    const config = await readConfig(source);
    return await resolveServices(config ? orThrow(config) : {}, source, { images: true, builds: true });
  } catch (error) {
    if (!(error instanceof RunError)) throw error;
    console.error(printable(`Services are not told apart. ${messageOf(error)}`));
    return [];
  }
}

function skippedLines(skipped: { path: string; reason: string }[], shown = 10): string[] {
  if (skipped.length === 0) return [];
  return [
    "",
    "Not in the graph:",
    ...skipped.slice(0, shown).map(({ path, reason }) => `  ${oneLine(path)}: ${reason}`),
    ...(skipped.length > shown ? [`  and ${plural(skipped.length - shown, "more file")}`] : []),
  ];
}
