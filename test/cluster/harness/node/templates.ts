import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { stateDir } from "../paths.ts";
import { nodeDir, nodeEnv } from "./layout.ts";

const templateDir = join(nodeDir, "config");
export const configDir = join(stateDir, "config");

/** Copies config/ into the cluster's state, with each `${NAME}` filled in. */
export async function renderConfig(images: { PAUSE_IMAGE: string; TOOLCHAIN_IMAGE: string }): Promise<void> {
  const variables: Record<string, string> = { ...nodeEnv, ...images };
  await mkdir(configDir, { recursive: true });
  for (const file of await readdir(templateDir)) {
    const template = await readFile(join(templateDir, file), "utf8");
    const text = template.replace(/\$\{(\w+)\}/g, (_, name: string) => {
      const value = variables[name];
      if (value === undefined) throw new Error(`${file} uses the unknown variable ${name}.`);
      return value;
    });
    await writeFile(join(configDir, file), text);
  }
}
