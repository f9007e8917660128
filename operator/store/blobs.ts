import type { Readable } from "node:stream";

export interface BlobFacts {
  key: string;
  size: number;
  writtenAt: number;
}

/** Bytes by key, on a volume or in a bucket. A key is names with slashes between them, and a folder is its start. */
export interface Blobs {
  open(key: string): Promise<Readable | undefined>;
  /** A reader sees the old content or the new, also after a crash. */
  put(key: string, content: string | Uint8Array | AsyncIterable<Uint8Array>): Promise<void>;
  /** Everything below a folder, in the order of the keys. */
  list(folder: string): AsyncIterable<BlobFacts>;
  remove(key: string): Promise<void>;
}
