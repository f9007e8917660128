import { existsSync } from "node:fs";
import { mkdir, mkdtemp, rename, rm, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import which from "which";
import { cacheDir } from "../../cluster/harness/paths.ts";
import { step } from "../../cluster/harness/progress.ts";

const llamaVersion = "9222";
const converterPackages = ["gguf==0.19.0", "huggingface_hub==2.8.0"];
const converter = fileURLToPath(new URL("make-gguf.py", import.meta.url));

/** Apache-2.0. It runs on any CPU, and is far too small to review code. */
export const smallModel = "HuggingFaceTB/SmolLM2-135M-Instruct";

/** Gives the path of `llama-server`. */
export async function installServer(): Promise<string> {
  const prefix = join(cacheDir, `llama.cpp-${llamaVersion}`);
  const done = join(prefix, "installed");
  if (!existsSync(done)) {
    if (!which.sync("micromamba", { nothrow: true })) throw new Error("Installing llama.cpp needs micromamba on PATH.");
    await step("Installing llama.cpp", async () => {
      await rm(prefix, { recursive: true, force: true });
      const cpuBuild = `llama.cpp=${llamaVersion}=cpu*`;
      await execa("micromamba", ["create", "--yes", "--prefix", prefix, "-c", "conda-forge", cpuBuild]);
      await writeFile(done, "");
    });
  }
  return join(prefix, "bin/llama-server");
}

/** Gives the path of the model's GGUF file, which appears only once it is whole. */
export async function installModel(): Promise<string> {
  const file = join(cacheDir, `${basename(smallModel)}.gguf`);
  if (existsSync(file)) return file;
  await mkdir(cacheDir, { recursive: true });
  const work = await mkdtemp(join(cacheDir, "conversion-"));
  const [venv, made] = [join(work, "venv"), join(work, "model.gguf")];
  const python = join(venv, "bin/python");
  try {
    await step(`Downloading and converting ${smallModel}`, async () => {
      await execa("python3", ["-m", "venv", venv]);
      await execa(python, ["-m", "pip", "install", "--no-compile", ...converterPackages]);
      await execa(python, [converter, smallModel, join(work, "download"), made]);
      await rename(made, file);
    });
  } finally {
    await rm(work, { recursive: true, force: true });
  }
  return file;
}
