import type { Readable } from "node:stream";
import { RunError } from "../../crds/verdict.ts";
import { formatBytes } from "../../lib/bytes.ts";
import { grouped, oneLine, shorten } from "../../lib/text.ts";
import { type GitOptions, gitStream } from "./git.ts";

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

/**
 * Refuses a tree that is too large to lay out, or has a path that git itself would not check out. It stops at the first
 * excess: trees can share subtrees, so a few objects can spell billions of files.
 */
export async function checkTree(tree: string, label: string, options: GitOptions, limits = treeLimits): Promise<void> {
  const refuse = (what: string) => new RunError("RepositoryRefused", `The project in ${label} has ${what}.`);
  const paths = new Set<string>();
  let [bytes, listingBytes] = [0, 0];
  for await (const { path, size } of entriesIn(gitStream(["ls-tree", "-r", "-t", "-z", "--long", tree], options))) {
    const flaw = paths.has(path) ? "is there twice" : flawOf(path, limits);
    if (flaw) throw refuse(`a path that ${flaw}: ${shorten(oneLine(Buffer.from(path, "latin1").toString()), 200)}`);
    paths.add(path);
    bytes += size;
    listingBytes += path.length;
    if (paths.size > limits.entries)
      throw refuse(`more than the limit of ${grouped(limits.entries)} files and folders`);
    if (bytes > limits.bytes) throw refuse(`more than the limit of ${formatBytes(limits.bytes)} of files`);
    if (listingBytes > limits.listingBytes)
      throw refuse(`more than the limit of ${formatBytes(limits.listingBytes)} of paths`);
  }
}

function flawOf(path: string, { pathBytes, nameBytes }: typeof treeLimits): string | undefined {
  const names = path.split("/");
  if (path.length > pathBytes) return `is longer than the limit of ${grouped(pathBytes)} bytes`;
  if (names.some(({ length }) => length > nameBytes)) return `has a name longer than the limit of ${nameBytes} bytes`;
  return names.some((name) => /^(\.{0,2}|\.git)$/i.test(name)) ? "git would not check out" : undefined;
}

/** Paths are in Latin-1, which has a character for each byte. */
async function* entriesIn(listing: Readable): AsyncGenerator<{ path: string; size: number }> {
  let rest = "";
  for await (const chunk of listing) {
    const rows = Buffer.from(chunk).toString("latin1").split("\0");
    rows[0] = rest + rows[0];
    rest = rows.pop() ?? "";
    for (const row of rows) {
      const tab = row.indexOf("\t");
      yield { path: row.slice(tab + 1), size: Number(row.slice(row.lastIndexOf(" ", tab), tab)) || 0 };
    }
  }
}
