import { Readable } from "node:stream";
import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import {
  type Backend,
  type BlobFacts,
  type Content,
  checkedKey,
  isAtOrBelow,
  type PutOptions,
  startOf,
  stepsTo,
} from "../blobs.ts";
import { FolderGone } from "../errors.ts";
import { Turns } from "../turns.ts";
import { bytesIn, type S3Client } from "./client.ts";
import { ReadCache } from "./read-cache.ts";
import { upload } from "./upload.ts";
import type { Xml } from "./xml.ts";

const mebibyte = 2 ** 20;

/**
 * An object for each key, for a process that is the bucket's only writer. A bucket has no folders, so one exists when
 * there is something in it, or when this process has made it.
 */
export class BucketBlobs implements Backend {
  readonly #client: S3Client;
  readonly #prefix: string;
  readonly #contents = new ReadCache<Buffer | undefined>(8 * mebibyte, (bytes) => bytes?.length ?? 0);
  readonly #sizes = new ReadCache<number | undefined>(2 * mebibyte, () => 0);
  readonly #names = new ReadCache<string[]>(2 * mebibyte, (names) => names.length * 64);
  readonly #folders = new LRUCache<string, true>({ max: 5000 });
  readonly #removals = new Set<{ folder: string }>();
  readonly #writes = new Set<{ within: string; isLate: boolean }>();
  readonly #turns = new Turns();
  /** Deleting a namespace deletes thousands of runs at once. */
  readonly #fewAtOnce = pLimit(4);

  constructor(client: S3Client, prefix: string) {
    this.#client = client;
    this.#prefix = startOf(prefix.replace(/\/$/, ""));
  }

  async open(key: string): Promise<Readable | undefined> {
    const call = { method: "GET", key: this.#objectOf(key) } as const;
    const body = await this.#client.find(call, (reply) => reply.body);
    if (!body) return undefined;
    const failure = (cause: unknown) => this.#client.failure(call, cause);
    async function* chunks(source: Readable) {
      try {
        yield* source;
      } catch (cause) {
        throw failure(cause);
      }
    }
    // The body keeps an early error for its reader, and must be let go of when there is none.
    body.on("error", () => {});
    return Readable.from(chunks(body), { objectMode: false }).on("close", () => body.destroy());
  }

  async read(key: string, start = 0): Promise<Buffer | undefined> {
    const call = { method: "GET", key: this.#objectOf(key) } as const;
    return (await this.#contents.get(key, () => this.#client.find(call, bytesIn)))?.subarray(start);
  }

  /** Not by HEAD, whose 404 does not say whether it is the key or the bucket that is missing. */
  async sizeOf(key: string): Promise<number | undefined> {
    const call = { method: "GET", key: this.#objectOf(key), headers: { range: "bytes=0-0" } } as const;
    return this.#sizes.get(key, () =>
      this.#client.find(call, async ({ statusCode, headers, body }) => {
        await body.dump();
        if (statusCode === 416) return 0;
        return Number(String(headers["content-range"] ?? headers["content-length"]).replace(/.*\//, ""));
      }),
    );
  }

  async put(key: string, content: Content, { within }: PutOptions = {}): Promise<void> {
    checkedKey(key);
    if (within === undefined) return this.#write(key, content);
    const write = { within, isLate: [...this.#removals].some(({ folder }) => isAtOrBelow(within, folder)) };
    this.#writes.add(write);
    try {
      const exists = this.#folders.get(within) ?? (await this.#hasAnything(within));
      if (!exists || write.isLate) throw new FolderGone(within);
      this.#folders.set(within, true);
      await this.#write(key, content);
      if (!write.isLate) return;
      await this.remove(key);
      throw new FolderGone(within);
    } finally {
      this.#writes.delete(write);
    }
  }

  async names(folder: string): Promise<string[]> {
    const start = this.#prefix + startOf(folder);
    return this.#names.get(folder, async () => {
      const names: string[] = [];
      for await (const page of this.#pages(folder, { delimiter: "/" })) {
        const files = page.all("Contents").map((file) => file.text("Key"));
        const folders = page.all("CommonPrefixes").map((each) => each.text("Prefix"));
        names.push(...[...files, ...folders].map((key = "") => detached(key.slice(start.length).replace(/\/$/, ""))));
      }
      return [...new Set(names.filter(isOurs))].sort();
    });
  }

  async *list(folder: string): AsyncIterable<BlobFacts> {
    for await (const page of this.#pages(folder)) {
      for (const file of page.all("Contents")) {
        const key = detached(file.text("Key")?.slice(this.#prefix.length) ?? "");
        const writtenAt = Date.parse(file.text("LastModified") ?? "");
        if (isOurs(key)) yield { key, size: Number(file.text("Size")), writtenAt };
      }
    }
  }

  /** It looks first, since each pass over a finished run removes what is long gone. */
  async remove(key: string): Promise<void> {
    await this.#turns.take(key, async () => {
      if ((await this.sizeOf(key)) !== undefined) await this.#delete(key);
    });
  }

  async makeFolder(folder: string): Promise<void> {
    for (const step of stepsTo(`${checkedKey(folder)}/`)) this.#folders.set(step.folder, true);
  }

  async removeFolder(folder: string): Promise<void> {
    const removal = { folder: checkedKey(folder) };
    this.#removals.add(removal);
    for (const write of this.#writes) write.isLate ||= isAtOrBelow(write.within, folder);
    for (const made of [...this.#folders.keys()]) if (isAtOrBelow(made, folder)) this.#folders.delete(made);
    try {
      await this.#fewAtOnce(async () => {
        const keys: string[] = [];
        for await (const { key } of this.list(folder)) keys.push(key);
        await pLimit(8).map(keys, (key) => this.#turns.take(key, () => this.#delete(key)));
      });
    } finally {
      this.#removals.delete(removal);
    }
  }

  locate(key: string): string {
    return `s3://${this.#client.bucket}/${this.#objectOf(key)}`;
  }

  #write(key: string, content: Content): Promise<void> {
    const object = this.#objectOf(key);
    return this.#turns.take(key, async () => {
      try {
        if (typeof content !== "string" && !(content instanceof Uint8Array)) {
          await upload(this.#client, object, content);
          return this.#forget(key);
        }
        const body = detachedBytes(content);
        await this.#client.send({ method: "PUT", key: object, body });
        this.#contents.set(key, body);
        this.#sizes.set(key, body.length);
        for (const { folder, name } of stepsTo(key))
          if (!this.#names.peek(folder)?.includes(name)) this.#names.forget(folder);
      } catch (error) {
        // It may have been carried out all the same.
        this.#forget(key);
        throw error;
      }
    });
  }

  async #delete(key: string): Promise<void> {
    const call = { method: "DELETE", key: this.#objectOf(key) } as const;
    await this.#client.find(call, ({ body }) => body.dump()).finally(() => this.#forget(key));
  }

  #forget(key: string): void {
    this.#contents.forget(key);
    this.#sizes.forget(key);
    for (const { folder } of stepsTo(key)) this.#names.forget(folder);
  }

  async #hasAnything(folder: string): Promise<boolean> {
    for await (const _ of this.list(folder)) return true;
    return false;
  }

  async *#pages(folder: string, options: Record<string, string> = {}): AsyncIterable<Xml> {
    const first = { "list-type": "2", prefix: this.#prefix + startOf(folder), ...options };
    for (let query: Record<string, string> = first; ; ) {
      const page = await this.#client.ask({ method: "GET", query }, "ListBucketResult");
      yield page;
      if (page.text("IsTruncated") !== "true") return;
      const token = page.text("NextContinuationToken");
      if (!token || token === query["continuation-token"])
        throw this.#client.failure({ method: "GET" }, "its listing does not go on");
      query = { ...first, "continuation-token": token };
    }
  }

  #objectOf(key: string): string {
    return this.#prefix + checkedKey(key);
  }
}

/** Consoles make empty objects that stand for folders. */
const isOurs = (key: string) => key.split("/").every((name) => name !== "" && !name.startsWith("."));

/** A piece of a string keeps all of it alive, and this one is a page of a thousand keys. */
const detached = (text: string) => Buffer.from(text).toString();

/** A small Buffer keeps its whole pool alive, which the cache would not count. */
function detachedBytes(content: string | Uint8Array): Buffer {
  return Buffer.from(new Uint8Array(Buffer.from(content)).buffer);
}
