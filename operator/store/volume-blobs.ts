import { mkdir, open, rm, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Readable } from "node:stream";
import type { BlobFacts, Blobs } from "./blobs.ts";
import { ifMissing, namesIn, writeAtomically } from "./files.ts";

export class VolumeBlobs implements Blobs {
  readonly #dir: string;

  constructor(dir: string) {
    this.#dir = dir;
  }

  async open(key: string): Promise<Readable | undefined> {
    return (await open(join(this.#dir, key)).catch(ifMissing(undefined)))?.createReadStream();
  }

  async put(key: string, content: string | Uint8Array | AsyncIterable<Uint8Array>): Promise<void> {
    const path = join(this.#dir, key);
    await mkdir(dirname(path), { recursive: true });
    await writeAtomically(path, content);
  }

  async *list(folder: string): AsyncIterable<BlobFacts> {
    for (const name of await namesIn(join(this.#dir, folder))) {
      const key = `${folder}/${name}`;
      const stats = await stat(join(this.#dir, key)).catch(ifMissing(undefined));
      if (stats?.isDirectory()) yield* this.list(key);
      else if (stats) yield { key, size: stats.size, writtenAt: stats.mtimeMs };
    }
  }

  remove(key: string): Promise<void> {
    return rm(join(this.#dir, key), { force: true });
  }
}
