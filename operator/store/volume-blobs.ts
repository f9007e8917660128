import { constants, createReadStream, type Dirent } from "node:fs";
import { lstat, mkdir, open, readdir, readFile, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { ifMissing, isOutOfSpace, writeAtomically } from "../../lib/files.ts";
import { type Backend, type BlobFacts, type Content, checkedKey, type PutOptions, startOf, stepsTo } from "./blobs.ts";
import { OutsideFolder, StoreFull, StoreUnavailable } from "./errors.ts";

const outages = new Set(["EACCES", "EIO", "EMFILE", "ENFILE", "ENOTCONN", "ENOTDIR", "EPERM", "EROFS", "ESTALE"]);

/** A file for each key. It makes no links, and follows none. */
export class VolumeBlobs implements Backend {
  readonly #dir: string;

  constructor(dir: string) {
    this.#dir = dir;
  }

  open(key: string): Promise<Readable | undefined> {
    return this.#at(key, async (path) => (await open(path).catch(ifMissing(undefined)))?.createReadStream());
  }

  read(key: string, start = 0): Promise<Buffer | undefined> {
    const read = (path: string) => (start === 0 ? readFile(path) : buffer(createReadStream(path, { start })));
    return this.#at(key, (path) => read(path).catch(ifMissing(undefined)));
  }

  sizeOf(key: string): Promise<number | undefined> {
    return this.#at(key, (path) => lstat(path).then(({ size }) => size, ifMissing(undefined)));
  }

  put(key: string, content: Content, { within }: PutOptions = {}): Promise<void> {
    return this.#at(key, async (path) => {
      if (within === undefined) await mkdir(dirname(path), { recursive: true });
      await writeAtomically(path, content);
    });
  }

  append(key: string, text: string): Promise<void> {
    return this.#at(key, async (path) => {
      const file = await open(path, constants.O_WRONLY | constants.O_APPEND | constants.O_CREAT, 0o600);
      try {
        const { size } = await file.stat();
        await file.appendFile(text).catch(async (error) => {
          await file.truncate(size);
          throw error;
        });
      } finally {
        await file.close();
      }
    });
  }

  async names(folder: string): Promise<string[]> {
    return (await this.#entries(folder)).map(({ name }) => name).sort();
  }

  async *list(folder: string): AsyncIterable<BlobFacts> {
    const names = (await this.#entries(folder)).map((entry) => `${entry.name}${entry.isDirectory() ? "/" : ""}`);
    for (const key of names.sort().map((name) => `${startOf(folder)}${name}`)) {
      if (key.endsWith("/")) yield* this.list(key.slice(0, -1));
      else {
        const stats = await lstat(join(this.#dir, key)).catch(ifMissing(undefined)).catch(explain);
        if (stats) yield { key, size: stats.size, writtenAt: stats.mtimeMs };
      }
    }
  }

  remove(key: string): Promise<void> {
    return this.#at(key, (path) => rm(path, { force: true }));
  }

  async makeFolder(folder: string): Promise<void> {
    await this.#at(folder, (path) => mkdir(path, { recursive: true }));
  }

  removeFolder(folder: string): Promise<void> {
    return this.#at(folder, (path) => rm(path, { recursive: true, force: true, maxRetries: 3 }));
  }

  locate(key: string): string {
    return join(this.#dir, checkedKey(key));
  }

  async #entries(folder: string): Promise<Dirent[]> {
    const read = (path: string) => readdir(path, { withFileTypes: true }).catch(ifMissing([]));
    const entries = await (folder === "" ? read(this.#dir).catch(explain) : this.#at(folder, read));
    return entries.filter((entry) => !entry.name.startsWith(".") && (entry.isFile() || entry.isDirectory()));
  }

  async #at<T>(key: string, work: (path: string) => Promise<T>): Promise<T> {
    const path = this.locate(key);
    for (const { folder, name } of stepsTo(key)) {
      const step = join(this.#dir, folder, name);
      const stats = await lstat(step).catch(ifMissing(undefined)).catch(explain);
      if (!stats) break;
      if (stats.isSymbolicLink()) throw new OutsideFolder(`${step} is a link, which is not followed. Remove it.`);
    }
    return work(path).catch(explain);
  }
}

function explain(cause: NodeJS.ErrnoException): never {
  if (isOutOfSpace(cause)) throw new StoreFull(`The volume is full: ${cause.message}`, { cause });
  if (outages.has(cause.code ?? "")) throw new StoreUnavailable(`The volume failed: ${cause.message}`, { cause });
  throw cause;
}
