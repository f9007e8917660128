import { digestOf } from "../../lib/token.ts";
import type { PutOptions } from "./blobs.ts";
import type { GuardedBlobs } from "./guarded-blobs.ts";

/** For a key of any length, with any characters. */
export const jsonNameFor = (key: string): string => `${digestOf(key).slice(0, 32)}.json`;

export class JsonFile<T> {
  readonly #blobs: GuardedBlobs;
  readonly #key: string;
  readonly #options: PutOptions;

  constructor(blobs: GuardedBlobs, key: string, options: PutOptions = {}) {
    this.#blobs = blobs;
    this.#key = key;
    this.#options = options;
  }

  async read(): Promise<T | undefined> {
    const bytes = await this.#blobs.read(this.#key);
    return bytes && (JSON.parse(bytes.toString()) as T);
  }

  async exists(): Promise<boolean> {
    return (await this.#blobs.sizeOf(this.#key)) !== undefined;
  }

  write(value: T): Promise<void> {
    return this.#blobs.putState(this.#key, `${JSON.stringify(value)}\n`, this.#options);
  }

  remove(): Promise<void> {
    return this.#blobs.remove(this.#key);
  }
}
