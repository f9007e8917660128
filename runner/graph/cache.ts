import { createHash, randomUUID } from "node:crypto";
import { mkdir, readdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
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

  async get(key: string): Promise<Reading | undefined> {
    try {
      const bytes = await readFile(join(this.#dir, key));
      const payload = bytes.subarray(digestBytes);
      const isIntact = this.#digestOf(key, payload).equals(bytes.subarray(0, digestBytes));
      return isIntact ? deserialize(inflateRawSync(payload)) : undefined;
    } catch {
      return undefined;
    }
  }

  async set(key: string, reading: Reading): Promise<void> {
    const draft = join(this.#dir, randomUUID());
    try {
      const payload = deflateRawSync(serialize(reading), { level: 1 });
      await mkdir(this.#dir, { recursive: true, mode: 0o700 });
      await writeFile(draft, Buffer.concat([this.#digestOf(key, payload), payload]));
      await rename(draft, join(this.#dir, key));
    } catch {
      await rm(draft, { force: true }).catch(() => {});
    }
  }

  /** Removes what was written over a month ago. It looks at most once a day. */
  async prune(): Promise<void> {
    const ageOf = async (path: string) => Date.now() - (await stat(path)).mtimeMs;
    const mark = join(this.#dir, "pruned");
    try {
      if ((await ageOf(mark).catch(() => keptMs)) < keptMs / 30) return;
      await writeFile(mark, "");
      for (const name of await readdir(this.#dir)) {
        if ((await ageOf(join(this.#dir, name))) > keptMs) await rm(join(this.#dir, name));
      }
    } catch {
      // The next run tries again.
    }
  }

  #digestOf(key: string, payload: Buffer): Buffer {
    return createHash("sha256").update(`${this.#edition} ${key}\n`).update(payload).digest();
  }
}
