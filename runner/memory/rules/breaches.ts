import { posix } from "node:path";
import { distance } from "fastest-levenshtein";
import { configFileNames } from "../../../crds/config.ts";
import type { Rule } from "../../../crds/rule.ts";
import { escapeRegExp, oneLine } from "../../../lib/text.ts";
import { withinMs } from "../../../lib/time-limit.ts";
import type { Change, ChangedFile } from "../../explorers/change.ts";
import type { Source, Sources } from "../../project/source.ts";
import { isWrittenByHand, textAt } from "../../project/texts.ts";
import { kindOf } from "../../reach/change/file-kind.ts";
import { type CodeLine, codeLinesOf, isProgram } from "./code-lines.ts";
import { type Prohibition, prohibitionOf } from "./prohibitions.ts";
import { scopeOf } from "./scope.ts";
import { usesOf } from "./uses.ts";

/** A line that the change adds, with code that a rule forbids. */
export interface Breach {
  rule: Rule;
  piece: string;
  file: string;
  line: number;
  code: string;
}

const maxFiles = 500;
const maxMsPerFile = 3000;
/** Nobody writes a longer line by hand. */
const maxLineLength = 500;
const suppression = /eslint-disable|biome-ignore|\bnoqa\b|nolint|rubocop:disable|pylint: ?disable/;
const generated = /@generated|\bDO NOT EDIT\b|\b(auto-?|code )generated\b/i;
const aboutTests = /test|spec|e2e|cypress|\b(only|skip|describe|it|expect|mock|jest|vi)\b/i;
const tooling = /(^|\/)(scripts?|examples?|bin|tools|bench(marks)?|fixtures)\/|\.config\.\w+$/;

export async function breachesOf(rules: Rule[], change: Change, sources: Sources): Promise<Breach[]> {
  const files = change.files.filter(({ path, added }) => added.length > 0 && isWrittenByHand(path)).slice(0, maxFiles);
  const moved = new Set(change.files.flatMap(({ removed }) => removed.map(({ text }) => oneLine(text))));
  const linesAt = lineReader(sources.head);
  const breaches: Breach[] = [];
  for (const rule of rules) {
    const prohibition = prohibitionOf(rule);
    if (!prohibition) continue;
    const binds = bindingOf(rule, prohibition);
    for (const piece of prohibition.texts) {
      const found: Breach[] = [];
      for (const file of files.filter(({ path }) => binds(path))) {
        const lines = await linesAt(file.path);
        if (isExempt(file.path, lines, prohibition)) continue;
        const added = newUses(file, lines, usesOf(piece, file.path, prohibition.isLiteral), moved);
        const isSuppressed = (line: number) =>
          !suppression.test(piece) &&
          lines.slice(Math.max(line - 2, 0), line).some(({ whole }) => suppression.test(whole));
        for (const { number: line, text: code } of added.filter(({ number }) => !isSuppressed(number)))
          found.push({ rule, piece, file: file.path, line, code });
      }
      // If base itself breaks the rule, its heading probably limits it to a part of the project.
      const isLimited = found.length > 0 && prohibition.isUnderTopic && (await isUsed(piece, sources.base, binds));
      if (!isLimited) breaches.push(...found);
    }
  }
  return breaches;
}

/** A rule that names no paths is taken to mean the product's own code. */
function bindingOf(rule: Rule, { texts, isLiteral }: Prohibition): (path: string) => boolean {
  const isInScope = scopeOf(rule);
  if (isLiteral) {
    const statesRules = (path: string) =>
      configFileNames.includes(path) || /\.(mdc?|mdx|rst|txt)$|cursorrules|greptile/.test(path);
    return (path) => isInScope(path) && !statesRules(path);
  }
  const paths = rule.paths?.join(" ") ?? "";
  const reachesTests = aboutTests.test(`${texts.join(" ")} ${paths}`);
  return (path) =>
    isInScope(path) &&
    isProgram(path) &&
    (reachesTests || kindOf(path) !== "inert") &&
    (!tooling.test(path) || tooling.test(paths) || paths.includes(path));
}

/** Nobody wrote a generated file, and the logger itself has to call `console.log`. */
function isExempt(path: string, lines: CodeLine[], { replacements, isLiteral }: Prohibition): boolean {
  if (lines.slice(0, 5).some(({ whole }) => generated.test(whole))) return true;
  const stem = posix.basename(path.replace(/\/index\.\w+$/, "")).replace(/\..*/, "");
  if (!isLiteral && /^log(ger|ging)?$/.test(stem)) return true;
  return replacements.some((replacement) => {
    const name = /^[\w$]{3,}/.exec(replacement)?.[0];
    const definition = new RegExp(
      `\\b(function|def|func|fn|class) ${escapeRegExp(name ?? "")}\\b|^(export )?const ${escapeRegExp(name ?? "")} = (async )?[({]`,
    );
    return path.includes(replacement) || (name && (stem === name || lines.some(({ bare }) => definition.test(bare))));
  });
}

/** Without lines that only moved, and without the edited form of each use that the change takes out. */
function newUses(
  { path, added, removed }: ChangedFile,
  lines: CodeLine[],
  uses: (line: CodeLine) => boolean,
  moved: Set<string>,
): ChangedFile["added"] {
  const isUse = (line?: CodeLine) => line !== undefined && line.whole.length <= maxLineLength && uses(line);
  const fresh = added.filter(({ number, text }) => isUse(lines[number - 1]) && !moved.has(oneLine(text)));
  if (fresh.length === 0) return [];
  const kept = new Set(added.map(({ text }) => oneLine(text)));
  for (const { text } of removed.filter(
    ({ text }) => !kept.has(oneLine(text)) && isUse(codeLinesOf(path, text.slice(0, maxLineLength + 1))[0]),
  )) {
    const distances = fresh.slice(0, 100).map((line) => distance(line.text, text));
    fresh.splice(distances.indexOf(Math.min(...distances)), 1);
  }
  return fresh;
}

function lineReader(source: Source): (path: string) => Promise<CodeLine[]> {
  const known = new Map<string, CodeLine[]>();
  return async (path) => {
    const text = known.has(path) ? "" : ((await textAt(source, path)) ?? "");
    // A branch can write a file on which the patterns take for ever.
    const lines = known.get(path) ?? withinMs(maxMsPerFile, () => codeLinesOf(path, text));
    known.set(path, lines);
    return lines;
  };
}

async function isUsed(piece: string, source: Source, binds: (path: string) => boolean): Promise<boolean> {
  const word = /\w+/.exec(piece)?.[0] ?? piece;
  return [...(await source.texts())].some(
    ([path, text]) => text.includes(word) && binds(path) && codeLinesOf(path, text).some(usesOf(piece, path, false)),
  );
}
