import { mkdir, open, readdir, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { upTo } from "./bytes.ts";
import { ifMissing, isOutOfSpace, writeAtomically } from "./files.ts";
import { digestOf } from "./token.ts";

/** A volume on which other things come first. */
interface Room {
  offer(name: "cache", free: (bytes: number) => Promise<number>): void;
  yielding(content: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array>;
}

/** Files by key, within a size. What was used longest ago goes first. */
export class FileCache {
  /** No one file may push out most of the others. */
  readonly maxFileBytes: number;
  readonly #dir: string;
  readonly #maxBytes: number;
  /** The size of each file, in the order of their last use. */
  readonly #sizes = new Map<string, number>();
  readonly #room: Room | undefined;
  #total = 0;

  private constructor(dir: string, maxBytes: number, room?: Room) {
    this.#room = room;
    this.maxFileBytes = Math.floor(maxBytes / 4);
    this.#dir = dir;
    this.#maxBytes = maxBytes;
  }

  /** With the `room` of its volume, it gives way to everything else there. */
  static async open(dir: string, maxBytes: number, room?: Room): Promise<FileCache> {
    const cache = new FileCache(dir, maxBytes, room);
    room?.offer("cache", (bytes) => cache.#shrinkTo(cache.#total - bytes));
    const names = await readdir(dir).catch(ifMissing([]));
    // Another process may be at work in the folder.
    const describe = (name: string) => stat(join(dir, name)).then((stats) => [{ name, stats }], ifMissing([]));
    const files = (await Promise.all(names.map(describe))).flat();
    for (const { name, stats } of files.sort((a, b) => a.stats.mtimeMs - b.stats.mtimeMs))
      await cache.#count(name, stats.size);
    return cache;
  }

  async open(key: string): Promise<(Readable & { size: number }) | undefined> {
    const name = digestOf(key);
    const file = await open(join(this.#dir, name)).catch(ifMissing(undefined));
    if (!file) return undefined;
    const { size } = await file.stat();
    await file.utimes(new Date(), new Date()).catch((error) => isOutOfSpace(error) || Promise.reject(error));
    await this.#count(name, size);
    return Object.assign(file.createReadStream(), { size });
  }

  /** Throws `TooLarge` past `maxFileBytes`. */
  async put(key: string, content: AsyncIterable<Uint8Array>): Promise<void> {
    const name = digestOf(key);
    const limited = upTo(this.maxFileBytes, content);
    await mkdir(this.#dir, { recursive: true, mode: 0o700 });
    await writeAtomically(join(this.#dir, name), this.#room?.yielding(limited) ?? limited);
    await this.#count(name, (await stat(join(this.#dir, name))).size);
  }

  async #count(name: string, size: number): Promise<void> {
    this.#forget(name);
    this.#sizes.set(name, size);
    this.#total += size;
    await this.#shrinkTo(this.#maxBytes);
  }

  /** Resolves to the bytes that it has removed. */
  async #shrinkTo(bytes: number): Promise<number> {
    let removed = 0;
    for (const [oldest, size] of this.#sizes) {
      if (this.#total <= bytes) break;
      this.#forget(oldest);
      await rm(join(this.#dir, oldest), { force: true });
      removed += size;
    }
    return removed;
  }

  #forget(name: string): void {
    this.#total -= this.#sizes.get(name) ?? 0;
    this.#sizes.delete(name);
  }
}
