import parseDiff from "parse-diff";
import type { Report } from "../../crds/report.ts";
import { type Timeline, timelineSchema } from "../../crds/timeline.ts";
import { shorten } from "../../lib/text.ts";
import { type Patches, readPatches } from "../patches.ts";
import { type ReadEvidence, weightiestFirst } from "../select.ts";

/** The evidence files that the page shows inline. One that is missing, broken or too large is left out. */
export interface Recordings {
  timelines: Map<string, Timeline>;
  diff?: { files: parseDiff.File[]; isCut: boolean };
  patches?: Patches;
}

const maxTimelines = 100;
const maxTimelineBytes = 4_000_000;
const maxTotalTimelineBytes = 16_000_000;
const maxDiffBytes = 1_000_000;
const maxDiffLineLength = 400;

export async function readRecordings(report: Report, read: ReadEvidence): Promise<Recordings> {
  return {
    timelines: await readTimelines(report, read),
    diff: await readDiff(report.reach.diff, read),
    patches: await readPatches(report, read),
  };
}

async function readTimelines({ findings, ran, agents }: Report, read: ReadEvidence): Promise<Recordings["timelines"]> {
  const evidence = [...weightiestFirst(findings), ...ran.workflows, ...(agents?.investigations ?? [])].flatMap(
    (owner) => owner.evidence,
  );
  const paths = new Set(evidence.filter(({ kind }) => kind === "timeline").map(({ path }) => path));
  const timelines = new Map<string, Timeline>();
  let bytesLeft = maxTotalTimelineBytes;
  for (const path of [...paths].slice(0, maxTimelines)) {
    if (bytesLeft <= 0) break;
    await orNothing(async () => {
      const content = await read(path);
      if (!content || content.length > maxTimelineBytes) return;
      bytesLeft -= content.length;
      timelines.set(path, timelineSchema.parse(JSON.parse(content.toString())));
    });
  }
  return timelines;
}

function readDiff(path: string | undefined, read: ReadEvidence): Promise<Recordings["diff"]> {
  return orNothing(async () => {
    const content = path && (await read(path));
    if (!content) return undefined;
    // The parser's time is quadratic in the length of a header line.
    const lines = content.toString("utf8", 0, maxDiffBytes).split(/\r?\n/);
    const files = parseDiff(lines.map((line) => shorten(line, maxDiffLineLength)).join("\n"));
    return files.length > 0 ? { files, isCut: content.length > maxDiffBytes } : undefined;
  });
}

/** The verdict must be shown whatever the files hold. The page says where one could not be read. */
const orNothing = <T>(attempt: () => Promise<T>): Promise<T | undefined> => attempt().catch(() => undefined);
