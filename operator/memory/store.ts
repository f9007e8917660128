import { createHash } from "node:crypto";
import { mkdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { emptyMemory, type Memory, memorySchema } from "../../crds/memory.ts";
import { messageOf } from "../../lib/text.ts";
import { canonicalRepository } from "../repository.ts";
import { ifMissing, writeAtomically } from "../store/files.ts";
import { whileLocked } from "../store/lock.ts";

/** The file is damaged, or of a later release. It is left as it is. */
export class UnreadableMemory extends Error {}

/** A file for each repository. Several processes may share the folder. */
export class MemoryStore {
  readonly #dir: string;

  constructor(dir: string) {
    this.#dir = dir;
  }

  pathOf(repository: string): string {
    const key = /^https?:\/\//i.test(repository) ? canonicalRepository(repository).toLowerCase() : repository;
    return join(this.#dir, `${createHash("sha256").update(key).digest("hex").slice(0, 32)}.json`);
  }

  async read(repository: string): Promise<Memory> {
    const path = this.pathOf(repository);
    const bytes = await readFile(path).catch(ifMissing(undefined));
    return bytes ? parse(bytes, path) : emptyMemory(repository);
  }

  /** Updates take turns, so `change` should be quick. One that changes nothing writes nothing. */
  async update(repository: string, change: (memory: Memory) => Memory | Promise<Memory>): Promise<Memory> {
    const path = this.pathOf(repository);
    await mkdir(this.#dir, { recursive: true, mode: 0o700 });
    return whileLocked(path, async () => {
      const before = await this.read(repository);
      // Parsed, so that nothing is written which could not be read again.
      const text = JSON.stringify(memorySchema.parse(await change(before)), null, 2);
      const after: Memory = JSON.parse(text);
      if (!isDeepStrictEqual(after, before)) await writeAtomically(path, `${text}\n`);
      return after;
    });
  }
}

function parse(bytes: Buffer, path: string): Memory {
  const damaged = (why: string) => new UnreadableMemory(`${path} is damaged (${why}). Mend it, or delete it.`);
  let value: { version?: unknown } | null;
  try {
    value = JSON.parse(new TextDecoder().decode(bytes));
  } catch (error) {
    throw damaged(messageOf(error));
  }
  if (typeof value?.version === "number" && value.version > memorySchema.shape.version.value)
    throw new UnreadableMemory(`${path} has format version ${value.version}, which needs a later release of Trialrun.`);
  const { data, error } = memorySchema.safeParse(value);
  if (data) return data;
  throw damaged(error.issues.map(({ path: at, message }) => `${at.join(".")}: ${message}`)[0] ?? "");
}
