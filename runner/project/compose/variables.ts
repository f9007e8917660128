import { posix } from "node:path";
import { decodeText, maxYamlBytes } from "../../../crds/yaml-file.ts";
import { interpolate } from "../../../lib/interpolate.ts";
import { assignmentsIn } from "../detect/variables/env-file.ts";
import type { Source } from "../source.ts";

/** Git usually ignores the file itself, and holds one of these. */
const exampleEndings = ["", ".example", ".sample", ".template", ".dist", "-example", "-sample"];
const escapes: Record<string, string> = { n: "\n", r: "\r", t: "\t" };

export interface EnvFile {
  /** Of the file that was read, which may be an example. */
  path: string;
  values: Record<string, string>;
}

/** Its values may use those before them, and `known`, which wins. */
export async function readVariables(
  source: Source,
  wanted: string,
  known: Record<string, string>,
): Promise<EnvFile | undefined> {
  const { dir, base } = posix.parse(wanted);
  const others = base === ".env" ? ["example.env", "sample.env"].map((name) => posix.join(dir, name)) : [];
  for (const path of [...exampleEndings.map((ending) => wanted + ending), ...others]) {
    const file = await source.file(path);
    if (!file || file.size > maxYamlBytes) continue;
    const values = new Map<string, string>();
    const get = (name: string) => (Object.hasOwn(known, name) ? known[name] : values.get(name));
    for (const { name, value, quote } of assignmentsIn(decodeText(await file.read()).replace(/\r\n?/g, "\n"))) {
      const unescaped =
        quote === '"'
          ? value.replace(/\\([nrt"\\$])/g, (_, mark) => escapes[mark] ?? (mark === "$" ? "$$" : mark))
          : value;
      values.set(name, quote === "'" ? value : interpolate(unescaped, { get }));
    }
    return { path, values: Object.fromEntries(values) };
  }
  return undefined;
}
