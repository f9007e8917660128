import type { LogEntry } from "../../crds/run-api.ts";
import type { GuardedBlobs } from "./guarded-blobs.ts";

const mebibyte = 2 ** 20;
/** What the run is doing is still told after the sides' output has filled its share. */
const maxBytes = { sides: 8 * mebibyte, run: 9 * mebibyte };
const chunkBytes = 64 * 1024;

/**
 * What `trialrun logs` shows: a line of JSON for each entry. On a volume it is all in `log.jsonl`. A bucket cannot
 * append, so there the last chunk is written anew until it is full, and the log goes on in `log/OFFSET`.
 */
export class RunLog {
  readonly #blobs: GuardedBlobs;
  readonly #attempt: string;

  constructor(blobs: GuardedBlobs, attempt: string) {
    this.#blobs = blobs;
    this.#attempt = attempt;
  }

  /** The caller adds one batch at a time. */
  async add(entries: LogEntry[]): Promise<void> {
    const { key, lastSize, size } = await this.#end();
    const kept = entries.filter(({ from }) => size < (from === "run" ? maxBytes.run : maxBytes.sides));
    const text = kept.map((entry) => `${JSON.stringify(entry)}\n`).join("");
    if (text === "") return;

    const options = { within: this.#attempt };
    if (this.#blobs.canAppend) return this.#blobs.appendBulk(key, text, options);
    if (lastSize >= chunkBytes) return this.#blobs.putBulk(this.#keyOf(size), Buffer.from(text), options);
    const before = (await this.#blobs.read(key)) ?? Buffer.alloc(0);
    return this.#blobs.putBulk(key, Buffer.concat([before, Buffer.from(text)]), options);
  }

  async size(): Promise<number> {
    return (await this.#end()).size;
  }

  /** From a byte on, to the end of the last whole line. */
  async readFrom(start: number): Promise<Buffer> {
    const offsets = (await this.#offsets()).filter((_, index, all) => (all[index + 1] ?? Infinity) > start);
    const chunks: Buffer[] = [];
    for (const offset of offsets) {
      const chunk = await this.#blobs.read(this.#keyOf(offset), Math.max(start - offset, 0));
      if (!chunk) break;
      chunks.push(chunk);
    }
    const bytes = Buffer.concat(chunks);
    return bytes.subarray(0, bytes.lastIndexOf("\n") + 1);
  }

  async remove(): Promise<void> {
    await this.#blobs.remove(this.#keyOf(0));
    await this.#blobs.removeFolder(`${this.#attempt}/log`);
  }

  async #end(): Promise<{ key: string; lastSize: number; size: number }> {
    const last = (await this.#offsets()).at(-1) ?? 0;
    const key = this.#keyOf(last);
    const lastSize = (await this.#blobs.sizeOf(key)) ?? 0;
    return { key, lastSize, size: last + lastSize };
  }

  async #offsets(): Promise<number[]> {
    return [0, ...(await this.#blobs.names(`${this.#attempt}/log`)).map(Number).sort((a, b) => a - b)];
  }

  #keyOf(offset: number): string {
    return `${this.#attempt}/${offset === 0 ? "log.jsonl" : `log/${offset}`}`;
  }
}
