import { existsSync } from "node:fs";
import { lstat, readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { join } from "node:path";
import { RunError } from "../../crds/verdict.ts";
import { printable } from "../../lib/text.ts";
import { existingConfig, replaceFile } from "../config-on-disk.ts";

const inDependency = "node_modules/trialrun/crds/generated/trialrun.schema.json";
const copy = "trialrun.schema.json";

export const readSchema = (): Promise<string> => readFile(createRequire(import.meta.url).resolve("#schema"), "utf8");

/** The schema has no URL, and the path of an installation holds on one machine only. These hold in every clone. */
export const schemaIn = (dir: string): string | undefined =>
  [inDependency, copy].find((path) => existsSync(join(dir, path)));

/** With the comment from which yaml-language-server learns a file's schema, in place of any earlier one. */
export function withSchemaLine(config: string, schema: string): string {
  const line = `# yaml-language-server: $schema=./${schema}${config.includes("\r\n") ? "\r\n" : "\n"}`;
  return line + config.replace(/^\uFEFF/, "").replace(/^#\s*yaml-language-server\s*:.*(\r?\n|$)/m, "");
}

export async function writeSchema(dir: string): Promise<void> {
  const config = await existingConfig(dir);
  if (!config) throw new RunError("BadUsage", `${dir} has no trialrun.yaml. Run trialrun init first.`);
  if (!(await lstat(config)).isFile()) throw new RunError("BadUsage", `${config} is not a plain file.`);

  const schema = schemaIn(dir) ?? copy;
  if (schema === copy) await replaceFile(join(dir, copy), await readSchema());
  await replaceFile(config, withSchemaLine(await readFile(config, "utf8"), schema));
  const advice = schema === copy ? " Commit both, and run this again after an upgrade." : "";
  console.log(printable(`${config} now names ${join(dir, schema)} as its schema.${advice}`));
}
