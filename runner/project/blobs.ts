import { type GitOptions, git, gitBytes } from "./git.ts";

/** A regular file of a tree. */
export interface Blob {
  path: string;
  /** Equal for equal content. */
  id: string;
  size: number;
}

const batchBytes = 8 * 1024 * 1024;

/** The files nearest the root come first, so that a limit leaves out the deepest. */
export async function listBlobs(tree: string, options: GitOptions): Promise<Blob[]> {
  const listing = await git(["ls-tree", "-r", "-z", "--long", tree], options);
  return [...listing.matchAll(/100\d+ blob (\w+) +(\d+)\t([^\0]+)\0/g)]
    .map(([, id = "", size, path = ""]) => ({ blob: { id, size: Number(size), path }, depth: path.split("/").length }))
    .sort((a, b) => a.depth - b.depth)
    .map(({ blob }) => blob);
}

/** In order, with only a few megabytes in memory at a time. */
export async function* readBlobs(blobs: Blob[], options: GitOptions): AsyncGenerator<[Blob, Buffer]> {
  for (const batch of inBatches(blobs)) {
    const output = await gitBytes(["cat-file", "--batch"], options, batch.map(({ id }) => `${id}\n`).join(""));
    let offset = 0;
    for (const blob of batch) {
      const start = output.indexOf("\n", offset) + 1;
      offset = start + blob.size + 1;
      yield [blob, output.subarray(start, start + blob.size)];
    }
  }
}

function* inBatches(blobs: Blob[]): Generator<Blob[]> {
  let [batch, bytes]: [Blob[], number] = [[], 0];
  for (const blob of blobs) {
    batch.push(blob);
    bytes += blob.size;
    if (bytes < batchBytes) continue;
    yield batch;
    [batch, bytes] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}
