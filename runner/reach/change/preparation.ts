import { posix } from "node:path";
import { z } from "zod";
import type { ServiceSpec } from "../../project/services.ts";
import type { Source } from "../../project/source.ts";
import { parseJson } from "../untrusted.ts";
import { isNamedLikePreparation } from "./file-kind.ts";

const manifestSchema = z.object({ scripts: z.record(z.string(), z.string()) });
const maxManifestBytes = 1024 * 1024;

/** Tells the files that may have run while a side was built or its data prepared, where nothing is measured. */
export async function preparationFiles(source: Source, specs: ServiceSpec[]): Promise<(path: string) => boolean> {
  const commands = await Promise.all(specs.map((spec) => preparationCommands(source, spec)));
  const named = new Set(commands.flatMap(wordsOf).map(stemOf));
  return (path) => isNamedLikePreparation(path) || named.has(stemOf(path));
}

/** The commands of those stages, and the package scripts that they lead to. */
async function preparationCommands(source: Source, { dir, commands }: ServiceSpec): Promise<string> {
  const file = await source.file(posix.join(dir, "package.json"));
  const text = file && file.size <= maxManifestBytes ? String(await file.read()) : "";
  const scripts = new Map(Object.entries(parseJson(text, manifestSchema)?.scripts ?? {}));
  const { install, build, migrate, seed } = commands;
  const words = new Set(wordsOf([install && "install prepare", build, migrate, seed].join(" ")));
  for (const word of words) {
    for (const name of [`pre${word}`, word, `post${word}`]) {
      for (const next of wordsOf(scripts.get(name) ?? "")) words.add(next);
    }
  }
  return [...words].filter((word) => /\.[cm]?[jt]s$/.test(word)).join(" ");
}

const wordsOf = (command: string) => command.split(/[\s"';&|]+/).filter(Boolean);

/** The same for a source file and what it is compiled to. */
const stemOf = (path: string): string => posix.parse(path).name;
