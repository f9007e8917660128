import { LRUCache } from "lru-cache";

/** So that a file which a person has mended in the bucket is seen without a restart. */
const lifeMs = 60_000;
const entryBytes = 256;

/** What the bucket's only writer has read or written lately, absence included. */
export class ReadCache<T> {
  readonly #known: LRUCache<string, { value: T }>;
  readonly #loading = new Map<string, Promise<T>>();

  constructor(maxBytes: number, bytesOf: (value: T) => number) {
    this.#known = new LRUCache({
      maxSize: maxBytes,
      maxEntrySize: maxBytes / 8,
      sizeCalculation: ({ value }) => entryBytes + bytesOf(value),
      ttl: lifeMs,
    });
  }

  async get(key: string, load: () => Promise<T>): Promise<T> {
    const known = this.#known.get(key);
    if (known) return known.value;
    const loading = this.#loading.get(key) ?? load();
    this.#loading.set(key, loading);
    try {
      const value = await loading;
      // Unless a write has come between, which this answer may be older than.
      if (this.#loading.get(key) === loading) this.#known.set(key, { value });
      return value;
    } finally {
      if (this.#loading.get(key) === loading) this.#loading.delete(key);
    }
  }

  peek(key: string): T | undefined {
    return this.#known.peek(key)?.value;
  }

  set(key: string, value: T): void {
    this.forget(key);
    this.#known.set(key, { value });
  }

  forget(key: string): void {
    this.#known.delete(key);
    this.#loading.delete(key);
  }
}
