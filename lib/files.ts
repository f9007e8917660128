import { randomUUID } from "node:crypto";
import { rename, rm, writeFile } from "node:fs/promises";
import { constants } from "node:os";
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

export const isOutOfSpace = (error: unknown): boolean => {
  const { code, errno } = error as NodeJS.ErrnoException;
  // Node has no name for a spent quota.
  return code === "ENOSPC" || errno === -constants.errno.EDQUOT;
};
