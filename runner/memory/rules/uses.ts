import { escapeRegExp } from "../../../lib/text.ts";
import type { CodeLine } from "./code-lines.ts";
import { packageName } from "./prohibitions.ts";

const script = /\.([cm]?[jt]sx?|vue|svelte|astro)$/;
const typed = /\.([cm]?tsx?|vue|svelte)$/;

/** Words that another language, or another place in the line, gives another meaning. */
const keywords = new Map<string, [files: RegExp, use: RegExp]>([
  ["any", [typed, /([:<|]|\bas)\s*any\b(?![ \t]*[\w(.])/]],
  ["var", [script, /(^|[;{(])\s*(export )?var\s+[\w${[]+\s*([=;,]|of |in |$)/]],
  ["enum", [typed, /\benum\s+\w+\s*\{/]],
  ["debugger", [script, /(^|[;{])\s*debugger\s*(;|$)/]],
  ["print", [/\.py$/, /(?<![\w.]|def )print\(/]],
  ["puts", [/\.rb$/, /(?<![\w.])puts\b/]],
  // Teams that ban these allow them for null, most often without saying so.
  ["==", [script, /(?<![=!<>]|null )==(?!=| ?null)/]],
  ["!=", [script, /(?<!null )!=(?!=| ?null)/]],
]);

/** These are comments only in form: a tool obeys them. */
const directive = /^(@ts-(ignore|nocheck|expect-error)|eslint-disable[\w-]*|biome-ignore|noqa|type: ?ignore|nolint)$/;

const asPattern = (text: string) => escapeRegExp(text).replace(/\s+/g, "\\s*").replace(/['"]/g, `['"]`);

/** Whether a line of the file uses `piece`. One that is not literal is code as prose writes it, such as `eval()`. */
export function usesOf(piece: string, path: string, isLiteral: boolean): (line: CodeLine) => boolean {
  const text = piece.trim();
  const uncommented = text.replace(/^(\/\/|#)\s*/, "");
  if (directive.test(uncommented)) {
    const pattern = new RegExp(`(//|/\\*|#)\\s*${asPattern(uncommented)}`);
    return ({ whole, code }) => pattern.test(whole) && !pattern.test(code);
  }
  const [files, use] = keywords.get(text.replace(/\(\)$/, "")) ?? [];
  if (files && use && (!isLiteral || files.test(path))) return ({ bare }) => files.test(path) && use.test(bare);

  const name = text.replace(/(?<=\w)\((\.\.\.|…)?\)$/, "");
  const isCall = name !== text;
  const [before, after] = [/^[\w$]/.test(name) ? "(?<![\\w$])" : "", /[\w$]$/.test(name) ? "(?![\\w$])" : ""];
  const whole = `${before}${asPattern(name).replace(/\\\.\\\*$/, "\\.")}${after}${isCall ? "\\s*\\(" : ""}`;
  if (isLiteral) return matching("code", whole);
  if (!/\w\w/.test(name)) return () => false;
  if (/['"]/.test(name)) return matching("code", whole);
  if (!packageName.test(name)) return matching("bare", whole);

  // A plain word may be anybody's variable or method, so it counts only as a call or an import.
  const isCalled = matching(
    "bare",
    `(?<![\\w$.]|(function|def|func|fn|async) )${asPattern(name)}\\((?![^()]*\\)\\s*\\{)`,
  );
  const isImported = matching(
    "code",
    `(\\b(from|import|require)[\\s(]*['"]${asPattern(name)}(/[^'"]*)?['"]|^\\s*(from|import) ${asPattern(name)}(\\.[\\w.]+)?( import | as |\\s*$))`,
  );
  return (line) => isCalled(line) || (!isCall && isImported(line) && /\b(from|import|require)\b/.test(line.bare));
}

function matching(part: keyof CodeLine, source: string): (line: CodeLine) => boolean {
  const pattern = new RegExp(source);
  return (line) => pattern.test(line[part]);
}
