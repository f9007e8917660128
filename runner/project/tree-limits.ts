import type { Readable } from "node:stream";
import { RunError } from "../../crds/verdict.ts";
import { formatBytes } from "../../lib/bytes.ts";
import { sum } from "../../lib/lists.ts";
import { grouped, oneLine, shorten } from "../../lib/text.ts";
import { type GitOptions, gitBytes, gitStream } from "./git.ts";

export const treeLimits = {
  /** Files and folders. */
  entries: 500_000,
  bytes: 10 * 2 ** 30,
  pathBytes: 2048,
  /** As on Linux's file systems. */
  nameBytes: 255,
  /** Of all paths together, so that a listing fits in memory. */
  listingBytes: 64 * 2 ** 20,
};

/** Git checks out no path with such a name in it. */
const forbiddenName = /(^|\/)(\.{0,2}|\.git)(\/|$)/i;

/**
 * Refuses a tree that is too large to lay out, or has a path that git itself would not check out. It stops at the first
 * excess: trees can share subtrees, so a few objects can spell billions of files.
 */
export async function checkTree(tree: string, label: string, options: GitOptions, limits = treeLimits): Promise<void> {
  const refuse = (what: string) => new RunError("RepositoryRefused", `The project in ${label} has ${what}.`);
  const paths = new Set<string>();
  const copies = new Map<string, number>();
  let listingBytes = 0;
  // Without --long, with which git would open a blob again for each of its copies.
  for await (const rows of rowsIn(gitStream(["ls-tree", "-r", "-t", "-z", tree], options))) {
    for (const row of rows) {
      const { path, blob } = entryOf(row);
      const flaw = paths.has(path) ? "is there twice" : flawOf(path, limits);
      if (flaw) throw refuse(`a path that ${flaw}: ${shorten(oneLine(Buffer.from(path, "latin1").toString()), 200)}`);
      paths.add(path);
      listingBytes += path.length;
      if (blob) copies.set(blob, (copies.get(blob) ?? 0) + 1);
      if (paths.size > limits.entries)
        throw refuse(`more than the limit of ${grouped(limits.entries)} files and folders`);
      if (listingBytes > limits.listingBytes)
        throw refuse(`more than the limit of ${formatBytes(limits.listingBytes)} of paths`);
    }
  }
  if ((await totalBytes(copies, options)) > limits.bytes)
    throw refuse(`more than the limit of ${formatBytes(limits.bytes)} of files`);
}

function flawOf(path: string, { pathBytes, nameBytes }: typeof treeLimits): string | undefined {
  if (path.length > pathBytes) return `is longer than the limit of ${grouped(pathBytes)} bytes`;
  if (path.length > nameBytes && path.split("/").some(({ length }) => length > nameBytes))
    return `has a name longer than the limit of ${nameBytes} bytes`;
  return forbiddenName.test(path) ? "git would not check out" : undefined;
}

/** `copies` says how often the tree has each blob. */
async function totalBytes(copies: Map<string, number>, options: GitOptions): Promise<number> {
  const ids = [...copies.keys()].map((id) => `${id}\n`).join("");
  const sizes = String(await gitBytes(["cat-file", "--batch-check=%(objectsize)", "--buffer"], options, ids)).split(
    "\n",
  );
  return sum([...copies.values()].map((count, index) => count * (Number(sizes[index]) || 0)));
}

/** A row is `MODE TYPE ID\tPATH`, where the mode has six digits. */
function entryOf(row: string): { path: string; blob?: string } {
  const tab = row.indexOf("\t");
  return { path: row.slice(tab + 1), blob: row.startsWith("blob", 7) ? row.slice(12, tab) : undefined };
}

/** In batches, since a promise for each row costs more than its checks. In Latin-1, which has a character for each byte. */
async function* rowsIn(listing: Readable): AsyncGenerator<string[]> {
  let rest = "";
  for await (const chunk of listing) {
    const rows = (rest + Buffer.from(chunk).toString("latin1")).split("\0");
    rest = rows.pop() ?? "";
    yield rows;
  }
}
