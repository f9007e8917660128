import { isDeepStrictEqual } from "node:util";
import type { Memory, Recall } from "../../crds/memory.ts";
import type { Report } from "../../crds/report.ts";
import { type Reproduction, reproductionSchema } from "../../crds/reproduction.ts";
import type { Origin } from "../../crds/rule.ts";
import { RunError } from "../../crds/verdict.ts";
import { parseYamlFile } from "../../crds/yaml-file.ts";
import { recallOf } from "../../operator/memory/lessons.ts";
import { withMerge, withRun } from "../../operator/memory/pending.ts";
import type { ReadEvidence } from "../../report/select.ts";
import type { Checkout } from "../../runner/project/checkout.ts";
import { gitOrNothing } from "../../runner/project/git.ts";
import type { Sources } from "../../runner/project/source.ts";
import { LocalMemory } from "./local-memory.ts";
import { blobsOf, mergeOf, nameOfChange } from "./merged.ts";

const maxReplayed = 10;

export interface Recollection {
  memory?: Recall;
  /** What earlier runs of the same branch found, and none has seen mended. */
  earlier: Reproduction[];
}

interface Place {
  dir: string;
  checkout: Checkout;
}

/** Lends a run the project's memory, and notes what it found. Trouble with memory costs a note, and never the run. */
export async function remembering(
  place: Place & { sources: Sources; read: ReadEvidence; isReview?: boolean },
  run: (recollection: Recollection) => Promise<Report>,
): Promise<Report> {
  const { dir, sources, read, isReview } = place;
  const problems: string[] = [];
  const noteProblem = (error: unknown) => {
    if (!(error instanceof RunError) || error.reason !== "BadUsage") throw error;
    problems.push(`This run is without memory. ${error.message}`);
    return undefined;
  };
  const local = await LocalMemory.of(dir);
  // A review is of no change, so it has no earlier findings and leaves none.
  const change = isReview ? "" : await nameOfChange(sources.head.commit, { cwd: dir });
  const before = await withMerges(local, place).catch(noteProblem);
  const report = await run(before ? recollect(before, change, local.folder) : { earlier: [] });

  const noted = { change, report, read, now: Date.now(), blobs: await blobsOf(report, sources) };
  // Most runs leave nothing, and so need no file.
  if (before && !isReview && !isDeepStrictEqual(await withRun(before, noted), before))
    await local.update((memory) => withRun(memory, noted)).catch(noteProblem);
  return { ...report, notes: [...report.notes, ...problems.map((text) => ({ text }))] };
}

/** Memory, once it has taken in the changes that the default branch now has. */
export async function withMerges(local: LocalMemory, { dir, checkout }: Place): Promise<Memory> {
  let memory = await local.read();
  const branches = memory.pending.length > 0 ? await defaultBranches(checkout, dir) : [];
  for (const pending of memory.pending) {
    const origin = await mergeOf(pending, branches, { cwd: dir });
    if (origin) memory = await local.update((now) => withMerge(now, pending.change, { head: pending.head, origin }));
  }
  return memory;
}

/** The remote's, and its local namesake. */
async function defaultBranches(checkout: Checkout, cwd: string): Promise<string[]> {
  const name = await checkout.defaultBranch().catch(() => undefined);
  const ref = name && (await gitOrNothing(["rev-parse", "--symbolic-full-name", name], { cwd }));
  return ref ? [...new Set([ref, ref.replace(/^refs\/remotes\/[^/]+\//, "refs/heads/")])] : [];
}

function recollect(memory: Memory, change: string, folder: string): Recollection {
  // Advisory crashes are left out: their replay would block, so merely running twice would make them blocking.
  const open = (memory.pending.find((one) => one.change === change)?.guards ?? []).filter(
    ({ mendedIn, advisory, kind }) => !mendedIn && (!advisory || kind === "broken-expectation"),
  );
  const earlier = open
    .slice(-maxReplayed)
    .flatMap(({ reproduction }) => parseYamlFile(Buffer.from(reproduction), "", reproductionSchema).value ?? []);
  return { memory: seenFrom(folder, recallOf(memory)), earlier };
}

/** What was learned from GitHub names files from the repository's root. */
export function seenFrom(folder: string, recall: Recall): Recall {
  const within = (path: string, { url }: Origin) => (url && path.startsWith(folder) ? path.slice(folder.length) : path);
  return {
    ...recall,
    rules: recall.rules.map((rule) => ({ ...rule, paths: rule.paths?.map((path) => within(path, rule.origin)) })),
    dismissed: recall.dismissed.map((one) => ({ ...one, file: one.file && within(one.file, one.origin) })),
  };
}
