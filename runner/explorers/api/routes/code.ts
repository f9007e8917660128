import { posix } from "node:path";
import { groupBy } from "../../../../lib/lists.ts";
import { kindOf } from "../../../reach/change/file-kind.ts";

const maxSpan = 20_000;
const maxHandlerLength = 20_000;

const token = /"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`[^`]*`|(?<![:\\])\/\/.*|(?<=\s)# .*|\\.|[()[\]{},]/g;
const definition =
  /^[ \t]{0,8}(?:export |default |async |static |public |private ){0,3}(?:(?:function\*?|def|class|type|const|let|var|func(?: \([^)\n]{0,80}\))?) (\w+)|(?:module\.)?exports\.(\w+) =|(\w+) ?(?:= |: (?:async|function|\()|\([^()\n]{0,200}\)[^()\n]{0,80}\{$))/gm;
/** Such a function is a route's own, and is not called by another that happens to use its name. */
const routeDecorator = /@\w+\.(get|post|put|patch|delete|route)\(.*\n(\s*@.*\n)*$/;
const mayBeDefined =
  /\b(?:\w+(?=[([]|\.(?:includes|has|parse|safeParse|validate)\()|\w*[A-Z]\w*)|(?<=Depends\(|\bvar \w{1,30} |[&=] ?)\w+(?=[)\n{])/g;
const routeDeclaration = /\.(?:get|post|put|patch|delete|route|handle|handlefunc)\(["'`][A-Z ]{0,8}\//gi;
const keywords = /^(if|for|while|switch|catch|app|router|server|main|req|res|request|response|err|error|data|body|id)$/;

/** A file's path as an import writes it. */
export const moduleOf = (path: string): string => path.replace(/(\/(index|__init__))?\.([cm]?[jt]sx?|py)$/, "");
const lastNameOf = (path: string) => path.slice(path.lastIndexOf("/") + 1);

/** The source files of one side, read by their text alone, so that one reader serves JavaScript, Python and Go. */
export class Code {
  readonly files: Map<string, string>;
  readonly #definitions = new Map<string, { file: string; at: number }[]>();
  readonly #byModuleName: Map<string, string[]>;

  constructor(texts: Map<string, string>) {
    const isSource = (path: string) => /\.([cm]?[jt]s|[jt]sx|py|go)$/.test(path) && kindOf(path) !== "inert";
    const withoutComments = (text: string) => text.replace(/^[ \t]*(\/\/|#).*|^.{1000,}/gm, "");
    this.files = new Map([...texts].flatMap(([path, text]) => (isSource(path) ? [[path, withoutComments(text)]] : [])));
    this.#byModuleName = groupBy(this.files.keys(), (file) => lastNameOf(moduleOf(file)));
    for (const [file, text] of this.files) {
      const exported = /^(module\.exports =|export default) (async|function|\()/m.exec(text);
      if (exported) this.#define(posix.parse(file).name, file, exported.index);
      for (const match of text.matchAll(definition)) {
        const name = match[1] ?? match[2] ?? match[3] ?? "";
        const isLocal = /^\s+(const |let |var |\w+ ?= )/.test(match[0]);
        const isHandler = routeDecorator.test(text.slice(Math.max(0, match.index - 300), match.index));
        const isImport = text.startsWith(" = require(", match.index + match[0].length);
        if (!isLocal && !isHandler && !isImport) this.#define(name, file, match.index);
      }
    }
  }

  /** The files whose module's path ends with `tail`. */
  modulesEndingIn(tail: string): string[] {
    return (this.#byModuleName.get(lastNameOf(tail)) ?? []).filter((file) => `/${moduleOf(file)}`.endsWith(`/${tail}`));
  }

  filesDefining(name: string): string[] {
    return (this.#definitions.get(name) ?? []).map(({ file }) => file);
  }

  /** Of several with one name, the one whose path is most like `file`'s. */
  definitionOf(name: string, file: string): string | undefined {
    const parts = new Set(file.split(/[/._-]/));
    const likeness = (other: string) =>
      other === file
        ? 100
        : other.split(/[/._-]/).filter((part) => parts.has(part)).length + (posix.parse(other).name === name ? 10 : 0);
    const [found] = (this.#definitions.get(name) ?? []).toSorted((a, b) => likeness(b.file) - likeness(a.file));
    return found && blockAt(this.files.get(found.file) ?? "", found.at);
  }

  /** `text`, then the functions, models and constants that it names, and those that they name in turn. */
  withCallees(text: string, file: string, maxDepth = 3): string {
    const seen = new Set<string>();
    let [all, latest] = [text, text];
    for (let depth = 0; depth < maxDepth && all.length < maxHandlerLength; depth += 1) {
      const outsideStrings = latest.replace(/"[^"\n]*"|'[^'\n]*'/g, "");
      // A route's declaration names its handlers. Within a function, a plain word is more likely a variable.
      const [declaration = ""] = outsideStrings.split(/=>|\b(?:def|func|function|class)\b/, 1);
      const words = [...(declaration.match(/\b[A-Za-z_]\w+/g) ?? []), ...(outsideStrings.match(mayBeDefined) ?? [])];
      const names = [...new Set(words)].filter((name) => !seen.has(name));
      for (const name of names) seen.add(name);
      const callees = names.flatMap((name) => (keywords.test(name) ? [] : (this.definitionOf(name, file) ?? [])));
      latest = callees.filter((callee) => !all.includes(callee.trim()) && !isRouteTable(callee)).join("\n");
      all += `\n${latest}`;
    }
    return all.slice(0, maxHandlerLength);
  }

  #define(name: string, file: string, at: number): void {
    const known = this.#definitions.get(name) ?? [];
    if (known.length < 50) this.#definitions.set(name, [...known, { file, at }]);
  }
}

/** It names every handler, so through it each route would seem to have the code of all. */
const isRouteTable = (text: string) => (text.match(routeDeclaration)?.length ?? 0) > 2;

/** What stands between the bracket at `open` and its partner, split at its own commas. */
export function argumentsAt(text: string, open: number): { parts: string[]; end: number } {
  const span = text.slice(open, open + maxSpan);
  const parts: string[] = [];
  let [depth, start] = [0, 1];
  for (const { 0: found, index } of span.matchAll(token)) {
    if ("([{".includes(found)) depth += 1;
    if (")]}".includes(found)) depth -= 1;
    if (depth === 0 || (depth === 1 && found === ",")) {
      parts.push(span.slice(start, index).trim());
      start = index + 1;
    }
    if (depth === 0) return { parts: parts.filter(Boolean), end: open + start };
  }
  return { parts: [...parts, span.slice(start).trim()], end: open + span.length };
}

/** The line at `index` with all that is indented under it. A decorator's block is that of what it decorates. */
export function blockAt(text: string, index: number): string {
  const start = text.lastIndexOf("\n", index) + 1;
  const lines = text.slice(start, start + maxSpan).split("\n");
  const indent = (lines[0] ?? "").search(/\S/);
  const starts = (line: string) => /^\s*[^\s)\]}]/.test(line) && line.search(/\S/) <= indent;
  const header = lines.findIndex((line) => starts(line) && !line.trimStart().startsWith("@"));
  const end = lines.findIndex((line, number) => number > Math.max(header, 0) && starts(line));
  return lines.slice(0, end < 0 ? undefined : end).join("\n");
}

export const lineAt = (text: string, index: number) => blockAt(text, index).split("\n", 1)[0] ?? "";

/** The text of a string literal. */
export const literal = (code = "") => /^[rf]?(["'`])([^"'`\n]*)\1$/.exec(code)?.[2];

export const literalsIn = (code: string) =>
  [...code.matchAll(/(["'`])([^"'`\n]{0,80})\1/g)].map(([, , text = ""]) => text);

export const captures = (text: string, pattern: RegExp) => [...text.matchAll(pattern)].map(([, found = ""]) => found);

/** A route as one side's source declares it. */
export interface Declaration {
  method: string;
  path: string;
  file: string;
  handler: string;
}

/** The router at the start of a chain, as in `const app = new Hono().get(` or `r.With(auth).Get(`. */
export function routerBefore(text: string, at: number): string {
  return captures(text.slice(Math.max(0, at - 300), at), /^[ \t]*(?:export )?(?:const )?(\w+)/gm).at(-1) ?? "";
}
