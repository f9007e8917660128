import { mkdir } from "node:fs/promises";
import { isDeepStrictEqual } from "node:util";
import { emptyMemory, type Memory, memorySchema } from "../../crds/memory.ts";
import { messageOf } from "../../lib/text.ts";
import { canonicalRepository } from "../repository.ts";
import type { Backend } from "../store/blobs.ts";
import type { GuardedBlobs } from "../store/guarded-blobs.ts";
import { jsonNameFor } from "../store/json-file.ts";
import { whileLocked } from "../store/lock.ts";
import { Turns } from "../store/turns.ts";
import { VolumeBlobs } from "../store/volume-blobs.ts";

/** The file is damaged, or of a later release. It is left as it is. */
export class UnreadableMemory extends Error {}

interface Shelf extends Pick<Backend, "read" | "locate"> {
  write(name: string, text: string): Promise<void>;
  inTurn<T>(name: string, work: () => Promise<T>): Promise<T>;
}

/** Several processes may share the folder. */
function inFolder(dir: string): Shelf {
  const blobs = new VolumeBlobs(dir);
  return {
    read: (name) => blobs.read(name),
    locate: (name) => blobs.locate(name),
    write: (name, text) => blobs.put(name, text),
    async inTurn(name, work) {
      await mkdir(dir, { recursive: true, mode: 0o700 });
      return whileLocked(blobs.locate(name), work);
    },
  };
}

/** The operator is its store's only writer. */
function inStore(blobs: GuardedBlobs): Shelf {
  const turns = new Turns();
  return {
    read: (name) => blobs.read(`memory/${name}`),
    locate: (name) => blobs.locate(`memory/${name}`),
    write: (name, text) => blobs.putState(`memory/${name}`, text),
    async inTurn(name, work) {
      await blobs.makeFolder("memory");
      return turns.take(name, work);
    },
  };
}

/** A file for each repository, in a folder or in the operator's store. */
export class MemoryStore {
  readonly #shelf: Shelf;

  constructor(place: string | GuardedBlobs) {
    this.#shelf = typeof place === "string" ? inFolder(place) : inStore(place);
  }

  pathOf(repository: string): string {
    return this.#shelf.locate(fileName(repository));
  }

  async read(repository: string): Promise<Memory> {
    const bytes = await this.#shelf.read(fileName(repository));
    return bytes ? parse(bytes, this.pathOf(repository)) : emptyMemory(repository);
  }

  /** Updates take turns, so `change` should be quick. One that changes nothing writes nothing. */
  async update(repository: string, change: (memory: Memory) => Memory | Promise<Memory>): Promise<Memory> {
    const name = fileName(repository);
    return this.#shelf.inTurn(name, async () => {
      const before = await this.read(repository);
      // Parsed, so that nothing is written which could not be read again.
      const text = JSON.stringify(memorySchema.parse(await change(before)), null, 2);
      const after: Memory = JSON.parse(text);
      if (!isDeepStrictEqual(after, before)) await this.#shelf.write(name, `${text}\n`);
      return after;
    });
  }
}

function fileName(repository: string): string {
  const key = /^https?:\/\//i.test(repository) ? canonicalRepository(repository).toLowerCase() : repository;
  return jsonNameFor(key);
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
