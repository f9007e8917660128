import { posix } from "node:path";
import { groupBy } from "../../../../lib/lists.ts";
import { kindOf } from "../../../reach/change/file-kind.ts";
import { blockAt } from "./syntax.ts";

const maxHandlerLength = 20_000;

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

export const maxDeclarations = 600;

/** A route as one side's source declares it. */
export interface Declaration {
  method: string;
  path: string;
  file: string;
  handler: string;
}
