import { randomUUID } from "node:crypto";
import { readdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";

export const ifMissing =
  <T>(fallback: T) =>
  (error: unknown): T => {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return fallback;
    throw error;
  };

/** A reader sees the old content or the new, also after a crash. The folder must exist. */
export async function writeAtomically(path: string, content: string | Uint8Array | AsyncIterable<Uint8Array>) {
  const partial = join(dirname(path), `.partial-${randomUUID()}`);
  try {
    await writeFile(partial, content, { mode: 0o600, flush: true });
    await rename(partial, path);
  } finally {
    await rm(partial, { force: true });
  }
}

export class TooLarge extends Error {}

export async function* upTo(maxBytes: number, content: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
  let total = 0;
  for await (const chunk of content) {
    total += chunk.length;
    if (total > maxBytes) throw new TooLarge(`It is larger than the limit of ${maxBytes} bytes.`);
    yield chunk;
  }
}

export const exists = (path: string): Promise<boolean> => stat(path).then(() => true, ifMissing(false));

export const namesIn = async (dir: string): Promise<string[]> =>
  (await readdir(dir).catch(ifMissing([]))).filter((name) => !name.startsWith(".")).sort();

export class JsonFile<T> {
  readonly #path: string;

  constructor(path: string) {
    this.#path = path;
  }

  async read(): Promise<T | undefined> {
    const text = await readFile(this.#path, "utf8").catch(ifMissing(undefined));
    return text === undefined ? undefined : (JSON.parse(text) as T);
  }

  exists(): Promise<boolean> {
    return exists(this.#path);
  }

  write(value: T): Promise<void> {
    return writeAtomically(this.#path, `${JSON.stringify(value, null, 2)}\n`);
  }

  remove(): Promise<void> {
    return rm(this.#path, { force: true });
  }
}
