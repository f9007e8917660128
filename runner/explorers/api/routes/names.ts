import { posix } from "node:path";
import { type Code, moduleOf } from "./code.ts";
import { literal } from "./syntax.ts";

/** The path that an expression gives. A prefix that comes from a setting is taken to be empty, as it is by default. */
export function pathIn(code: Code, expression: string | undefined, file: string): string | undefined {
  if (expression === undefined || expression.length > 300) return undefined;
  const constant = (reference: string) => {
    const name = /^(?:\w+\.)*(\w+)$/.exec(reference)?.[1] ?? "";
    // A setting may be an attribute of a class.
    const isSetting = /^settings\.[A-Z_\d]+$/.test(reference);
    const written = isSetting
      ? [...code.files.values()].find((text) => text.includes(` ${name}:`))
      : code.definitionOf(name, file);
    return new RegExp(String.raw`\b${name}(?:: \w+)? = ["'\x60](/[^"'\x60\n]*)`).exec(written ?? "")?.[1];
  };
  const pieces = expression.split(/ ?\+ ?(?=["'`\w])/).map((piece) => literal(piece) ?? constant(piece));
  if (pieces.length > 1 && pieces[1]?.startsWith("/")) pieces[0] ??= "";
  if (pieces.includes(undefined)) return literal(expression);
  const placeholder = /^f["']/.test(expression) ? /\{([\w.]+)\}/g : /\$\{([\w.]+)\}/g;
  return pieces.join("").replace(placeholder, (_, name, at) => constant(name) ?? (at === 0 ? "" : `{${name}}`));
}

/** Where `name` comes from, and what it is called there. `use` is the expression that has it. */
export function importOf(name: string, use: string, text: string): { module?: string; original: string } {
  const inPlace = /^(?:require|import)\(["']([^"']+)/.exec(use)?.[1];
  if (inPlace) return { module: inPlace, original: name };
  const original = new RegExp(String.raw`\b(\w+) as ${name}\b`).exec(text)?.[1] ?? name;
  const script = String.raw`\b(?:import|const|let|var) [\w\s,{}*]{0,300}?\b${name}\b[\w\s,{}]{0,300}?(?:from |= require\()["']([^"']+)`;
  const python = String.raw`^[ \t]*from ([\w.]+) import (?:\([\w\s,]{0,500}|[\w ,]{0,300})\b${name}\b`;
  const from = new RegExp(python, "m").exec(text)?.[1];
  return { module: from ? `${from}.${original}` : new RegExp(script).exec(text)?.[1], original };
}

/** The files that a module may be. In Python, the last part of its name may be a member of one. */
export function filesOf(code: Code, module: string, from: string): string[] {
  if (!from.endsWith(".py")) {
    const path = module.startsWith(".") ? posix.join(posix.dirname(from), module) : module.replace(/^\W+/, "");
    return code.modulesEndingIn(moduleOf(path));
  }
  const dotted = module.replace(/^\.+/, "").replaceAll(".", "/");
  const path = /^\.\.?\w+$/.test(module) ? posix.join(posix.dirname(from), dotted) : dotted;
  const files = code.modulesEndingIn(path);
  return files.length > 0 ? files : code.modulesEndingIn(posix.dirname(path));
}
