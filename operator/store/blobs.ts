import type { Readable } from "node:stream";
import { OutsideFolder } from "./errors.ts";

export type Content = string | Uint8Array | AsyncIterable<Uint8Array>;

export interface BlobFacts {
  key: string;
  size: number;
  writtenAt: number;
}

/** Bytes by key, on a volume or in a bucket. A key is names with slashes between them, and a folder is its start. */
export interface Blobs {
  open(key: string): Promise<Readable | undefined>;
  /** A reader sees the old content or the new, also after a crash. */
  put(key: string, content: Content): Promise<void>;
  /** Everything below a folder, in the order of the keys. */
  list(folder: string): AsyncIterable<BlobFacts>;
  remove(key: string): Promise<void>;
}

export interface PutOptions {
  /** A folder above the key. The write fails as missing, and leaves nothing, unless that was made and not removed. */
  within?: string;
}

/** All that the store asks of a volume or a bucket. The folder "" is the top. */
export interface Backend extends Blobs {
  put(key: string, content: Content, options?: PutOptions): Promise<void>;
  /** A small file, from a byte on. */
  read(key: string, start?: number): Promise<Buffer | undefined>;
  sizeOf(key: string): Promise<number | undefined>;
  /** The files and folders that lie directly in a folder, sorted. */
  names(folder: string): Promise<string[]>;
  makeFolder(folder: string): Promise<void>;
  removeFolder(folder: string): Promise<void>;
  /** Adds all of the text or none. A bucket cannot. */
  append?(key: string, text: string): Promise<void>;
  /** Where a person finds the file. */
  locate(key: string): string;
}

/** No name may start with a dot, which rules out `..` and leaves such names to the backends. */
export function checkedKey(key: string): string {
  if (key.split("/").every((name) => /^[^.\\\p{Cc}][^\\\p{Cc}]*$/u.test(name))) return key;
  throw new OutsideFolder(`${JSON.stringify(key)} is not a key: it needs plain names with slashes between them.`);
}

/** What every key below a folder starts with. */
export const startOf = (folder: string): string => (folder === "" ? "" : `${checkedKey(folder)}/`);

export const isAtOrBelow = (key: string, folder: string): boolean => `${key}/`.startsWith(startOf(folder));

/** Each folder above a key, from the top down, with the name that leads on from it. */
export const stepsTo = (key: string): { folder: string; name: string }[] =>
  key.split("/").map((name, index, names) => ({ folder: names.slice(0, index).join("/"), name }));
