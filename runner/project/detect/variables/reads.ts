import type { Folder } from "../folder.ts";
import { readmeOf } from "../readme.ts";
import { exampleFileIn } from "./env-file.ts";

const maxVariables = 300;
const sourceFile = /\.([cm]?[jt]sx?|py|go|svelte|vue|astro|prisma)$/;
const read =
  /\b(?:env\.|(?:env|environ)\[["']|(?:[gG]et_?[eE]nv\w{0,12}|LookupEnv|environ\.get|env(?:\.\w{1,8})?|config)\(\s{0,20}["'])([A-Z][A-Z0-9_]{1,63})\b["']?\]?/g;
const destructured = /\{([^{}]{1,600})\} = process\.env\b/g;

/** How the source uses a variable. */
export interface Read {
  from: string;
  hasDefault: boolean;
  /** The default, where it is plain text. */
  fallback?: string;
  /** The code asks whether it is set, so setting it switches something on. */
  isSwitch: boolean;
}

export function variablesRead(folder: Folder): Map<string, Read> {
  const reads = new Map<string, Read>();
  const add = (name: string, one: Read) => {
    const known = reads.get(name);
    if (known) known.isSwitch ||= one.isSwitch;
    else if (reads.size < maxVariables) reads.set(name, one);
  };
  for (const from of folder.own(sourceFile)) {
    const text = folder.text(from);
    for (const { 0: whole, 1: name = "", index } of text.matchAll(read)) {
      const before = text.slice(Math.max(index - 40, 0), index);
      const after = text.slice(index + whole.length, index + whole.length + 120);
      const given = /^(?:\)? *(?:\|\||\?\?|or\b)|(?<call>,))\s*(?:default=)?(?:["'](?<text>[^"'\n]*)["'])?/.exec(after);
      const hasDefault = given !== null && given.groups?.text !== "" && (!given.groups?.call || whole.includes("("));
      const isSwitch =
        /(\bif \(?|Boolean\(|!!|bool\()(process\.|os\.)?$/.test(before) || /^\)? *(&&|\?[^?.]|!= "")/.test(after);
      add(name, {
        from,
        hasDefault,
        fallback: hasDefault ? given.groups?.text : undefined,
        isSwitch: isSwitch && !after.startsWith(') == ""'),
      });
    }
    for (const [, names = ""] of text.matchAll(destructured)) {
      for (const [, name = "", sign, fallback] of names.matchAll(
        /\b([A-Z][A-Z0-9_]+)(?:: \w+)?( = (?:["']([^"']*))?)?/g,
      )) {
        add(name, { from, hasDefault: sign !== undefined, fallback, isSwitch: false });
      }
    }
  }
  return reads;
}

/** The lines of source that name a variable, wherever they are. Settings classes spell it in lower case. */
export function linesNaming(name: string, folder: Folder): string {
  const word = new RegExp(`\\b${name}\\b`, "i");
  const lines = folder.own(sourceFile, word).flatMap((path) => folder.text(path).split("\n"));
  return lines
    .filter((line) => word.test(line))
    .map((line) => line.trim())
    .sort()
    .join("\n");
}

/** Names in the places where a project tells its users what to set. */
export function documentedVariables(folder: Folder): Set<string> {
  const paths = [exampleFileIn(folder), readmeOf(folder).path, ...folder.own(/^(docker-)?compose\.ya?ml$/)];
  return new Set(paths.flatMap((path) => folder.text(path).match(/\b[A-Z][A-Z0-9_]{2,63}\b/g) ?? []));
}
