import { createHash, randomUUID } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { deserialize, serialize } from "node:v8";
import { deflateRawSync, inflateRawSync } from "node:zlib";
import type { Reading } from "./read/read.ts";

const keptMs = 30 * 24 * 60 * 60 * 1000;
const digestBytes = 32;

export interface CachePlace {
  dir: string;
  /** Of the readers. What another edition wrote is a miss. */
  edition: string;
}

/** What was read of each blob, a file each. Whatever goes wrong here is a miss. */
export class ReadingCache {
  readonly #dir: string;
  readonly #edition: string;

  constructor({ dir, edition }: CachePlace) {
    this.#dir = dir;
    this.#edition = edition;
  }

  get(key: string): Reading | undefined {
    try {
      const bytes = readFileSync(join(this.#dir, key));
      const payload = bytes.subarray(digestBytes);
      const isIntact = this.#digestOf(key, payload).equals(bytes.subarray(0, digestBytes));
      return isIntact ? deserialize(inflateRawSync(payload)) : undefined;
    } catch {
      return undefined;
    }
  }

  set(key: string, reading: Reading): void {
    const draft = join(this.#dir, randomUUID());
    try {
      const payload = deflateRawSync(serialize(reading), { level: 1 });
      mkdirSync(this.#dir, { recursive: true, mode: 0o700 });
      writeFileSync(draft, Buffer.concat([this.#digestOf(key, payload), payload]));
      renameSync(draft, join(this.#dir, key));
    } catch {
      // A draft that is left is pruned in time.
    }
  }

  /** Removes what was written over a month ago. It looks at most once a day. */
  prune(): void {
    const ageOf = (path: string) => Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0);
    const mark = join(this.#dir, "pruned");
    try {
      if (ageOf(mark) < keptMs / 30) return;
      writeFileSync(mark, "");
      for (const name of readdirSync(this.#dir)) {
        if (ageOf(join(this.#dir, name)) > keptMs) rmSync(join(this.#dir, name));
      }
    } catch {
      // The next run tries again.
    }
  }

  #digestOf(key: string, payload: Buffer): Buffer {
    return createHash("sha256").update(`${this.#edition} ${key}\n`).update(payload).digest();
  }
}
