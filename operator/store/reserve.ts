import { randomBytes } from "node:crypto";
import { mkdir, rm, stat, statfs, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { ifMissing, isOutOfSpace } from "../../lib/files.ts";

const maxBytes = 64 * 2 ** 20;
const blockBytes = 2 ** 16;

export async function spaceOf(dir: string): Promise<{ total: number; free: number }> {
  const { bsize, blocks, bavail } = await statfs(dir);
  return { total: bsize * blocks, free: bsize * bavail };
}

/** A file that only takes up space, so that there is some to give when the volume is full. */
export class Reserve {
  readonly #dir: string;
  readonly #path: string;
  #isHeld = false;
  #taking: Promise<boolean> | undefined;

  constructor(dir: string) {
    this.#dir = dir;
    this.#path = join(dir, ".reserve");
  }

  get isHeld(): boolean {
    return this.#isHeld;
  }

  /** Resolves to whether it is held. */
  async take(): Promise<boolean> {
    if (this.#isHeld) return true;
    this.#taking ??= this.#write().finally(() => (this.#taking = undefined));
    return this.#taking;
  }

  async giveUp(): Promise<void> {
    await this.#taking;
    this.#isHeld = false;
    await rm(this.#path, { force: true });
  }

  async #write(): Promise<boolean> {
    await mkdir(this.#dir, { recursive: true });
    const { total, free } = await spaceOf(this.#dir);
    const blocks = Math.ceil(Math.min(maxBytes, total / 10) / blockBytes);
    const size = await stat(this.#path).then(({ size }) => size, ifMissing(0));
    if (size < blocks * blockBytes) {
      // Taking the last of the space would only make the next write give it up again.
      if (free < 2 * blocks * blockBytes) return false;
      try {
        await writeFile(this.#path, noise(blocks), { mode: 0o600, flush: true });
      } catch (error) {
        await rm(this.#path, { force: true });
        if (isOutOfSpace(error)) return false;
        throw error;
      }
    }
    this.#isHeld = true;
    return true;
  }
}

/** A file system that compresses would store zeros in no space at all. */
function* noise(blocks: number): Iterable<Uint8Array> {
  for (let block = 0; block < blocks; block += 1) yield randomBytes(blockBytes);
}
