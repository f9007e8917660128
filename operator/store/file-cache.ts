import { mkdir, open, readdir, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { digestOf } from "../../lib/token.ts";
import { ifMissing, upTo, writeAtomically } from "./files.ts";

/** Files by key, within a size. What was used longest ago goes first. */
export class FileCache {
  /** No one file may push out most of the others. */
  readonly maxFileBytes: number;
  readonly #dir: string;
  readonly #maxBytes: number;
  /** The size of each file, in the order of their last use. */
  readonly #sizes = new Map<string, number>();
  #total = 0;

  private constructor(dir: string, maxBytes: number) {
    this.maxFileBytes = Math.floor(maxBytes / 4);
    this.#dir = dir;
    this.#maxBytes = maxBytes;
  }

  static async open(dir: string, maxBytes: number): Promise<FileCache> {
    const cache = new FileCache(dir, maxBytes);
    await mkdir(dir, { recursive: true });
    const files = [];
    for (const name of await readdir(dir)) files.push({ name, stats: await stat(join(dir, name)) });
    for (const { name, stats } of files.sort((a, b) => a.stats.mtimeMs - b.stats.mtimeMs))
      await cache.#count(name, stats.size);
    return cache;
  }

  async open(key: string): Promise<(Readable & { size: number }) | undefined> {
    const name = digestOf(key);
    const file = await open(join(this.#dir, name)).catch(ifMissing(undefined));
    if (!file) return undefined;
    const { size } = await file.stat();
    await file.utimes(new Date(), new Date());
    await this.#count(name, size);
    return Object.assign(file.createReadStream(), { size });
  }

  /** Throws `TooLarge` past `maxFileBytes`. */
  async put(key: string, content: AsyncIterable<Uint8Array>): Promise<void> {
    const name = digestOf(key);
    await writeAtomically(join(this.#dir, name), upTo(this.maxFileBytes, content));
    await this.#count(name, (await stat(join(this.#dir, name))).size);
  }

  async #count(name: string, size: number): Promise<void> {
    this.#forget(name);
    this.#sizes.set(name, size);
    this.#total += size;
    for (const oldest of this.#sizes.keys()) {
      if (this.#total <= this.#maxBytes) return;
      this.#forget(oldest);
      await rm(join(this.#dir, oldest), { force: true });
    }
  }

  #forget(name: string): void {
    this.#total -= this.#sizes.get(name) ?? 0;
    this.#sizes.delete(name);
  }
}
