import { existsSync } from "node:fs";
import { mkdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import which from "which";
import { whileLocked } from "../../operator/store/lock.ts";
import { cacheDir } from "../cluster/harness/paths.ts";
import { step } from "../cluster/harness/progress.ts";

/** Installs packages of conda-forge on first use, and gives the folder of their programs. */
export async function condaPrograms(name: string, packages: string[]): Promise<string> {
  const prefix = join(cacheDir, name);
  const done = join(prefix, "installed");
  await mkdir(cacheDir, { recursive: true });
  await whileLocked(prefix, async () => {
    if (existsSync(done)) return;
    if (!which.sync("micromamba", { nothrow: true })) throw new Error(`Installing ${name} needs micromamba on PATH.`);
    await step(`Installing ${name}`, async () => {
      await rm(prefix, { recursive: true, force: true });
      await execa("micromamba", ["create", "--yes", "--prefix", prefix, "-c", "conda-forge", ...packages]);
      await writeFile(done, "");
    });
  });
  return join(prefix, "bin");
}
