import { lstat, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { configFileNames } from "../crds/config.ts";
import { RunError } from "../crds/verdict.ts";
import { messageOf } from "../lib/text.ts";

export async function existingConfig(dir: string): Promise<string | undefined> {
  const paths = configFileNames.map((name) => join(dir, name));
  const stats = await Promise.all(paths.map((path) => lstat(path).catch(() => undefined)));
  return paths.find((_, index) => stats[index]);
}

/** A link of that name is replaced, not written through. */
export async function replaceFile(path: string, text: string): Promise<void> {
  try {
    await rm(path, { force: true });
    await writeFile(path, text, { flag: "wx" });
  } catch (error) {
    throw new RunError("BadUsage", `${path} cannot be written: ${messageOf(error)}`);
  }
}
