import type { Readable } from "node:stream";
import { LRUCache } from "lru-cache";
import { evidencePathSchema } from "../../crds/report.ts";
import { TooLarge, upTo } from "../../lib/bytes.ts";
import type { GuardedBlobs } from "./guarded-blobs.ts";
import { JsonFile } from "./json-file.ts";
import { NoRoom } from "./room.ts";

const maxFiles = 2000;

/** By folder and key, for the folders that are being filled. Listing for each new file would take the square of them. */
export type EvidenceSizes = LRUCache<string, Map<string, number>>;
export const newEvidenceSizes = (): EvidenceSizes => new LRUCache({ max: 32, ttl: 60_000 });

/** The files that a runner uploaded. They lie side by side, so no path can lead anywhere. */
export class EvidenceFolder {
  readonly #blobs: GuardedBlobs;
  readonly #attempt: string;
  readonly #folder: string;
  readonly #expiredAt: JsonFile<number>;
  readonly #sizes: EvidenceSizes;

  constructor(blobs: GuardedBlobs, attempt: string, sizes: EvidenceSizes) {
    this.#sizes = sizes;
    this.#blobs = blobs;
    this.#attempt = attempt;
    this.#folder = `${attempt}/evidence`;
    this.#expiredAt = new JsonFile(blobs, `${attempt}/expired-at.json`, { within: attempt });
  }

  /** `maxBytes` is for the whole folder. It holds only if the caller adds one file at a time. */
  async add(path: string, content: AsyncIterable<Uint8Array>, maxBytes: number): Promise<void> {
    const key = this.#keyOf(path);
    const sizes = this.#sizes.get(this.#folder) ?? (await this.#measure());
    const others = [...sizes].filter(([other]) => other !== key);
    if (others.length >= maxFiles) throw new TooLarge(`An attempt may keep ${maxFiles} files.`);
    const room = others.reduce((left, [, size]) => left - size, maxBytes);
    try {
      await this.#blobs.putBulk(key, upTo(room, content), { within: this.#attempt });
      sizes.set(key, (await this.#blobs.sizeOf(key)) ?? 0);
    } catch (error) {
      // The write may have been carried out all the same.
      this.#sizes.delete(this.#folder);
      const isOverLimit = error instanceof TooLarge && !(error instanceof NoRoom);
      throw isOverLimit ? new TooLarge(`An attempt may keep ${maxBytes} bytes of evidence.`) : error;
    }
  }

  async paths(): Promise<string[]> {
    return (await this.#blobs.names(this.#folder)).map((name) => name.replaceAll("+", "/"));
  }

  /** The start of a file. */
  async read(path: string, maxBytes: number): Promise<Buffer | undefined> {
    const content = await this.open(path);
    if (!content) return undefined;
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of content) {
      chunks.push(chunk);
      size += chunk.length;
      if (size >= maxBytes) break;
    }
    return Buffer.concat(chunks, Math.min(size, maxBytes));
  }

  async open(path: string): Promise<Readable | undefined> {
    return this.#blobs.open(this.#keyOf(path));
  }

  /** Whether retention has removed the files, as opposed to there never having been any. */
  hasExpired(): Promise<boolean> {
    return this.#expiredAt.exists();
  }

  async expire(): Promise<void> {
    if ((await this.paths()).length > 0) await this.#expiredAt.write(Date.now());
    await this.#blobs.removeFolder(this.#folder);
    this.#sizes.delete(this.#folder);
  }

  async #measure(): Promise<Map<string, number>> {
    const sizes = new Map<string, number>();
    for await (const { key, size } of this.#blobs.list(this.#folder)) sizes.set(key, size);
    this.#sizes.set(this.#folder, sizes);
    return sizes;
  }

  #keyOf(path: string): string {
    return `${this.#folder}/${evidencePathSchema.parse(path).replaceAll("/", "+")}`;
  }
}
