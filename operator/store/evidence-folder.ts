import type { Readable } from "node:stream";
import { evidencePathSchema } from "../../crds/report.ts";
import { TooLarge, upTo } from "./files.ts";
import type { GuardedBlobs } from "./guarded-blobs.ts";
import { JsonFile } from "./json-file.ts";
import { NoRoom } from "./room.ts";

const maxFiles = 2000;

/** The files that a runner uploaded. They lie side by side, so no path can lead anywhere. */
export class EvidenceFolder {
  readonly #blobs: GuardedBlobs;
  readonly #attempt: string;
  readonly #folder: string;
  readonly #expiredAt: JsonFile<number>;

  constructor(blobs: GuardedBlobs, attempt: string) {
    this.#blobs = blobs;
    this.#attempt = attempt;
    this.#folder = `${attempt}/evidence`;
    this.#expiredAt = new JsonFile(blobs, `${attempt}/expired-at.json`, { within: attempt });
  }

  /** `maxBytes` is for the whole folder. It holds only if the caller adds one file at a time. */
  async add(path: string, content: AsyncIterable<Uint8Array>, maxBytes: number): Promise<void> {
    const key = this.#keyOf(path);
    const sizes: number[] = [];
    for await (const other of this.#blobs.list(this.#folder)) if (other.key !== key) sizes.push(other.size);
    if (sizes.length >= maxFiles) throw new TooLarge(`An attempt may keep ${maxFiles} files.`);
    const room = maxBytes - sizes.reduce((sum, size) => sum + size, 0);
    await this.#blobs.putBulk(key, upTo(room, content), { within: this.#attempt }).catch((error) => {
      const isOverLimit = error instanceof TooLarge && !(error instanceof NoRoom);
      throw isOverLimit ? new TooLarge(`An attempt may keep ${maxBytes} bytes of evidence.`) : error;
    });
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
  }

  #keyOf(path: string): string {
    return `${this.#folder}/${evidencePathSchema.parse(path).replaceAll("/", "+")}`;
  }
}
