import { z } from "zod";
import { parseJson } from "../../../../lib/json.ts";
import { shellWord } from "../../../../lib/shell.ts";
import type { Folder } from "../folder.ts";

const text = z.string().optional().catch(undefined);
const texts = z
  .record(z.string(), z.unknown())
  .catch({})
  .transform((record) => {
    const entries = Object.entries(record).flatMap(([name, value]) =>
      typeof value === "string" ? [[name, value]] : [],
    );
    return Object.fromEntries(entries) as Record<string, string>;
  });

const manifestSchema = z.object({
  name: text,
  main: text,
  proxy: text,
  packageManager: text,
  bin: z.union([z.string(), texts]),
  scripts: texts,
  engines: texts,
  dependencies: texts,
  devDependencies: texts,
  workspaces: z.unknown().optional(),
});
export type Manifest = z.infer<typeof manifestSchema>;

export const manifestOf = (folder: Folder) => parseManifest(folder.text("package.json"));

/** Nothing when the text is empty or broken. */
export const parseManifest = (json: string): Manifest | undefined => manifestSchema.safeParse(parseJson(json)).data;

export const emptyManifest: Manifest = manifestSchema.parse({});

export const dependenciesOf = ({ dependencies, devDependencies }: Manifest): string[] =>
  Object.keys({ ...dependencies, ...devDependencies });

export const runScript = (name: string): string =>
  ["start", "test"].includes(name) ? `npm ${name}` : `npm run ${name}`;

/** Recent versions of Node run TypeScript themselves. */
export function runFile(path: string, manifest: Manifest): string {
  const loader = ["tsx", "ts-node"].find((name) => path.endsWith("ts") && dependenciesOf(manifest).includes(name));
  return `${loader ?? "node"} ${shellWord(path)}`;
}

const maxScriptLength = 2000;

/** A script's text, with that of the scripts which it calls. */
export function expandScript({ scripts }: Manifest, name: string): string {
  const textOf = (one: string) => (Object.hasOwn(scripts, one) ? (scripts[one] ?? "").slice(0, maxScriptLength) : "");
  const called = new Set([name, `pre${name}`, `post${name}`]);
  for (const one of called) {
    const calls = textOf(one).matchAll(/\b(?:npm|pnpm|yarn|run-[sp]|npm-run-all)[ :](?:run )?([\w:-]+)/g);
    for (const [, next = ""] of calls) if (called.size < 20) called.add(next);
  }
  return [...called].map(textOf).filter(Boolean).join(" && ");
}

export const nodeSource = /\.[cm]?[jt]sx?$|^bin\/[\w-]+$/;
