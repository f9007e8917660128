import parseDiff from "parse-diff";
import { type GitOptions, git, gitStream } from "./git.ts";

/** `count` lines from `start`. With a count of 0, the gap just before `start`. */
export interface Span {
  start: number;
  count: number;
}

export interface Hunk {
  base: Span;
  head: Span;
}

export interface FileChange {
  /** Its path on each side that has it. They differ after a rename. */
  paths: { base?: string; head?: string };
  /** Without context. Empty when the content is the same, or is not a regular file's on both sides. */
  hunks(): Promise<Hunk[]>;
}

/** Two trees of one object store. */
export interface Trees {
  base: string;
  head: string;
}

const plainDiff = ["-c", "core.quotePath=false", "diff", "--no-color", "--no-ext-diff", "--no-textconv"];
const absent = "000000";

export async function listChanges({ base, head }: Trees, options: GitOptions): Promise<FileChange[]> {
  // With -z, git leaves odd file names as they are.
  const fields = (await git(["diff-tree", "-r", "-z", "--find-renames", base, head], options)).split("\0").values();
  const changes: FileChange[] = [];
  for (const field of fields) {
    const [baseMode = "", headMode = "", baseId = "", headId = "", status] = field.slice(1).split(" ");
    if (!status) break;
    const from = fields.next().value;
    const to = status.startsWith("R") ? fields.next().value : from;
    const areFiles = baseMode.startsWith("100") && headMode.startsWith("100");
    let hunks: Promise<Hunk[]> | undefined;
    changes.push({
      paths: { base: baseMode === absent ? undefined : from, head: headMode === absent ? undefined : to },
      hunks: () => {
        hunks ??= areFiles ? hunksBetween(baseId, headId, options) : Promise.resolve([]);
        return hunks;
      },
    });
  }
  return changes;
}

async function hunksBetween(baseId: string, headId: string, options: GitOptions): Promise<Hunk[]> {
  const [file] = parseDiff(await git([...plainDiff, "--text", "--unified=0", baseId, headId], options));
  const span = (start: number, count: number) => ({ start: count === 0 ? start + 1 : start, count });
  return (file?.chunks ?? []).map((chunk) => ({
    base: span(chunk.oldStart, chunk.oldLines),
    head: span(chunk.newStart, chunk.newLines),
  }));
}

/** Where it would pass `maxBytes`, it ends at a whole line and says so. */
export async function unifiedDiff({ base, head }: Trees, maxBytes: number, options: GitOptions): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of gitStream([...plainDiff, "--find-renames", base, head], options)) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > maxBytes) break;
  }
  const text = Buffer.concat(chunks).subarray(0, maxBytes).toString();
  return size > maxBytes ? `${text.slice(0, text.lastIndexOf("\n") + 1)}[The rest of the diff is left out.]\n` : text;
}
