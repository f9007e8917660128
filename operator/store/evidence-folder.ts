import { open, stat } from "node:fs/promises";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { evidencePathSchema } from "../../crds/report.ts";
import { ifMissing, namesIn, TooLarge, upTo, writeAtomically } from "./files.ts";

const maxFiles = 2000;

/** The files that a runner uploaded. They lie side by side, so no path can lead anywhere. */
export class EvidenceFolder {
  readonly #dir: string;

  constructor(dir: string) {
    this.#dir = dir;
  }

  /** `maxBytes` is for the whole folder. It holds only if the caller adds one file at a time. */
  async add(path: string, content: AsyncIterable<Uint8Array>, maxBytes: number): Promise<void> {
    const name = fileName(path);
    const others = (await namesIn(this.#dir)).filter((other) => other !== name);
    if (others.length >= maxFiles) throw new TooLarge(`An attempt may keep ${maxFiles} files.`);
    const sizes = await Promise.all(others.map(async (other) => (await stat(join(this.#dir, other))).size));
    const room = maxBytes - sizes.reduce((sum, size) => sum + size, 0);
    await writeAtomically(join(this.#dir, name), upTo(room, content)).catch((error) => {
      throw error instanceof TooLarge ? new TooLarge(`An attempt may keep ${maxBytes} bytes of evidence.`) : error;
    });
  }

  async paths(): Promise<string[]> {
    return (await namesIn(this.#dir)).map((name) => name.replaceAll("+", "/"));
  }

  /** The start of a file. */
  async read(path: string, maxBytes: number): Promise<Buffer | undefined> {
    const content = await this.open(path, maxBytes);
    return content && buffer(content);
  }

  async open(path: string, maxBytes = Infinity): Promise<Readable | undefined> {
    return (await open(join(this.#dir, fileName(path))).catch(ifMissing(undefined)))?.createReadStream({
      end: maxBytes - 1,
    });
  }
}

const fileName = (path: string) => evidencePathSchema.parse(path).replaceAll("/", "+");
