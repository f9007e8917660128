// Secrets as the chart mounts them. Read them on each use, so that one that is rotated needs no restart.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { ifMissing } from "../../lib/files.ts";
import type { Redactor } from "../../lib/redact.ts";

/** Nothing when no file is named, or it is empty. */
export async function readSecret(file: string | undefined, redactor: Redactor): Promise<string | undefined> {
  const secret = file && (await readFile(file, "utf8")).trim();
  if (secret) redactor.add(secret);
  return secret || undefined;
}

/** Empty when the Secret lacks the key. A username is no secret, so the caller tells the redactor. */
export async function readLoginKey(loginsDir: string, secret: string, key: string): Promise<string> {
  return (await readFile(join(loginsDir, secret, key), "utf8").catch(ifMissing(""))).trim();
}
