import { existsSync, realpathSync } from "node:fs";
import { extname, isAbsolute, relative } from "node:path";
import { RunError } from "../crds/verdict.ts";
import { messageOf, oneLine, plural } from "../lib/text.ts";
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
import { makeScratchFolder } from "./local-run.ts";

export interface GraphOptions extends LaunchOptions {
  dir: string;
  head?: string;
  base?: string;
  warn(message: string): void;
}

export interface GraphAnswer {
  lines: string[];
  json: object;
}

/** `limit` is how many lines a list may have. */
export const askRelatives = (
  question: "callers" | "callees",
  written: string,
  options: GraphOptions,
  limit = Number.POSITIVE_INFINITY,
): Promise<GraphAnswer> =>
  withCheckout(options, async (checkout) => {
    const head = await checkout.head(options.head, []);
    const { graph } = await surveyCommit(head, servicesOf(head, options), options);
    const { skipped } = graph;
    const subject = withinProject(written, options.dir);
    const found = findNodes(graph, subject);
    if (found.length === 0) throw new RunError("BadUsage", notFound(graph, subject));
    const matches = found.map((node) => ({ ...mentionOf(node), [question]: relativesOf(node, question) }));
    return { lines: [answer(graph, question, subject, limit), ...skippedLines(skipped)], json: { matches, skipped } };
  });

export const askImpact = (options: GraphOptions): Promise<GraphAnswer> =>
  withCheckout(options, async (checkout) => {
    const sources = await checkout.sources(options.head, options.base, []);
    const head = await servicesOf(sources.head, options);
    const impact = impactOf(await surveyChange(sources, { head, base: head }, options));
    const entries = entryPointsFirst(impact.entries).flatMap((entry) => [
      `  ${oneLine(`${entry.kind} ${entry.name} at ${entry.file}:${entry.line}`)}${entry.service ? ` [${entry.service}]` : ""}`,
      `    ${entry.via.length > 0 ? `via ${oneLine(viaWords(entry))}` : "changed"}`,
    ]);
    const heading =
      entries.length > 0
        ? `What leads to the change: ${impactTally(impact)}`
        : `No route, page, command or function leads to a change since ${sources.base.commit.label}.`;
    return { lines: [heading, ...entries, ...skippedLines(impact.skipped)], json: impact };
  });

/** The graph knows a file by its path in the project, and an editor copies the whole path. */
function withinProject(subject: string, dir: string): string {
  const file = subject.replace(/(:[^:/]+)+$/, "");
  const isFile = isAbsolute(file) && extname(file) !== "" && existsSync(file);
  const path = isFile ? relative(realpathSync(dir), realpathSync(file)) : "..";
  return path.startsWith("..") ? subject : path + subject.slice(file.length);
}

async function withCheckout<T>({ dir, signal }: GraphOptions, work: (checkout: Checkout) => Promise<T>): Promise<T> {
  const scratch = await makeScratchFolder();
  try {
    return await work(await Checkout.open(dir, scratch, signal));
  } catch (error) {
    if (!(error instanceof GraphFailure)) throw error;
    throw new RunError("InternalError", `The graph could not be built: ${error.message}.`);
  } finally {
    await removeFolder(scratch);
  }
}

/** Nothing is started, so a config that cannot be used costs only the names of the services. */
async function servicesOf(source: Source, { warn }: GraphOptions): Promise<ServiceSpec[]> {
  try {
    const config = await readConfig(source);
    return await resolveServices(config ? orThrow(config) : {}, source, { images: true, builds: true });
  } catch (error) {
    if (!(error instanceof RunError)) throw error;
    warn(`Services are not told apart. ${messageOf(error)}`);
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
