import { posix } from "node:path";

/** A line of source, three ways. */
export interface CodeLine {
  /** Without its comments. */
  code: string;
  /** Without the content of its strings either. */
  bare: string;
  whole: string;
}

const inLine = String.raw`"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`;
const tripled = String.raw`"""[\s\S]*?"""|'''[\s\S]*?'''`;
const template = "`(?:\\\\[\\s\\S]|[^`\\\\])*`";
const regexLiteral = String.raw`(?<=[=(,:!&|?] ?)/(?![/*>])(?:\\.|\[[^\]\n]*\]|[^/\\\n[])+/`;
const slashes = String.raw`(?<!:)//.*|/\*[\s\S]*?\*/`;
const hash = String.raw`(?<!\S)#.*`;
const markup = String.raw`<!--[\s\S]*?-->`;

const lexer = (comments: string[], strings: string[]) =>
  new RegExp(`(${comments.join("|")})|${strings.join("|")}`, "g");

const lexers: [RegExp, RegExp][] = [
  [/^([cm]?[jt]s|[jt]sx)$/, lexer([slashes], [inLine, template, regexLiteral])],
  [/^(vue|svelte|astro|html?|ejs)$/, lexer([slashes, markup], [inLine, template])],
  [/^(go|java|kts?|scala|swift|dart|cs|rs|cc?|cpp|h|hpp|s?css|less)$/, lexer([slashes], [tripled, inLine, template])],
  [/^php$/, lexer([slashes, hash], [inLine])],
  // A docstring is a comment to its reader.
  [/^pyi?$/, lexer(["#.*", String.raw`(?<=(?:^|\n)[ \t]{0,40})(?:${tripled})`], [tripled, inLine])],
  [/^(rb|rake|exs?|sh|bash|pl)$/, lexer([hash, String.raw`=begin[\s\S]*?\n=end`], [inLine])],
  [/^sql$/, lexer(["--.*", String.raw`/\*[\s\S]*?\*/`], [inLine])],
];
const anyOther = lexer([hash, slashes, markup], [inLine]);

const lexerOf = (path: string) => lexers.find(([ending]) => ending.test(posix.extname(path).slice(1)))?.[1];

export const isProgram = (path: string): boolean => lexerOf(path) !== undefined;

const blank = (text: string) => text.replace(/[^\n]/g, " ");

/** It reads by pattern and not by grammar, so it serves any language, and a file that does not parse. */
export function codeLinesOf(path: string, text: string): CodeLine[] {
  const tokens = lexerOf(path) ?? anyOther;
  const code = text.replace(tokens, (token, comment) => (comment ? blank(token) : token)).split("\n");
  const bare = text.replace(tokens, blank).split("\n");
  return text.split("\n").map((whole, index) => ({ whole, code: code[index] ?? "", bare: bare[index] ?? "" }));
}
