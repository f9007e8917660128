import { createHash, randomUUID } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { deserialize, serialize } from "node:v8";
import { deflateRawSync, inflateRawSync } from "node:zlib";

const keptMs = 30 * 24 * 60 * 60 * 1000;
const digestBytes = 32;

export const digestOf = (value: unknown): string => createHash("sha256").update(JSON.stringify(value)).digest("hex");

export interface CachePlace {
  dir: string;
  /** Of the readers and the linker. What another edition wrote is a miss. */
  edition: string;
}

/** Values by key, a file each, which is written whole or not at all. Whatever goes wrong here is a miss. */
export class Cache<T> {
  readonly #dir: string;
  readonly #edition: string;

  constructor({ dir, edition }: CachePlace) {
    this.#dir = dir;
    this.#edition = edition;
  }

  get(key: string): T | undefined {
    try {
      const bytes = readFileSync(join(this.#dir, key));
      const payload = bytes.subarray(digestBytes);
      const isIntact = this.#sealOf(key, payload).equals(bytes.subarray(0, digestBytes));
      return isIntact ? deserialize(inflateRawSync(payload)) : undefined;
    } catch {
      return undefined;
    }
  }

  set(key: string, value: T): void {
    const draft = join(this.#dir, randomUUID());
    try {
      const payload = deflateRawSync(serialize(value), { level: 1 });
      mkdirSync(this.#dir, { recursive: true, mode: 0o700 });
      writeFileSync(draft, Buffer.concat([this.#sealOf(key, payload), payload]));
      renameSync(draft, join(this.#dir, key));
    } catch {
      // A draft that is left is pruned in time.
    }
  }

  /** The last written first. */
  keys(): string[] {
    try {
      return readdirSync(this.#dir)
        .map((key) => ({ key, age: this.#ageOf(key) }))
        .sort((a, b) => a.age - b.age)
        .map(({ key }) => key);
    } catch {
      return [];
    }
  }

  delete(key: string): void {
    try {
      rmSync(join(this.#dir, key), { force: true, recursive: true });
    } catch {
      // The next run tries again.
    }
  }

  /** Removes what was written over a month ago. It looks at most once a day. */
  prune(): void {
    try {
      if (this.#ageOf("pruned") < keptMs / 30) return;
      writeFileSync(join(this.#dir, "pruned"), "");
      for (const key of readdirSync(this.#dir)) if (this.#ageOf(key) > keptMs) this.delete(key);
    } catch {
      // The next run tries again.
    }
  }

  #ageOf(key: string): number {
    return Date.now() - (statSync(join(this.#dir, key), { throwIfNoEntry: false })?.mtimeMs ?? 0);
  }

  #sealOf(key: string, payload: Buffer): Buffer {
    return createHash("sha256").update(`${this.#edition} ${key}\n`).update(payload).digest();
  }
}
