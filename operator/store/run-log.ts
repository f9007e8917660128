import { createReadStream } from "node:fs";
import { appendFile, stat } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import type { LogEntry } from "../../crds/run-api.ts";
import { ifMissing } from "./files.ts";

const mebibyte = 2 ** 20;
/** What the run is doing is still told after the sides' output has filled its share. */
const maxBytes = { sides: 8 * mebibyte, run: 9 * mebibyte };

/** What `trialrun logs` shows: a line of JSON for each entry. */
export class RunLog {
  readonly #path: string;

  constructor(path: string) {
    this.#path = path;
  }

  async add(entries: LogEntry[]): Promise<void> {
    const size = await stat(this.#path).then(({ size }) => size, ifMissing(0));
    const kept = entries.filter(({ from }) => size < (from === "run" ? maxBytes.run : maxBytes.sides));
    await appendFile(this.#path, kept.map((entry) => `${JSON.stringify(entry)}\n`).join(""), { mode: 0o600 });
  }

  /** Whole lines, from a byte on. */
  async readFrom(start: number): Promise<Buffer> {
    const bytes = await buffer(createReadStream(this.#path, { start })).catch(ifMissing(Buffer.alloc(0)));
    return bytes.subarray(0, bytes.lastIndexOf("\n") + 1);
  }
}
