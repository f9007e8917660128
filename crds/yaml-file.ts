import {
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  parseAllDocuments,
  type Tags,
} from "yaml";
import type { z } from "zod";
import { messageOf, oneLine, shorten } from "../lib/text.ts";
import { type Issue, lenientRead, type Path } from "./lenient-read.ts";

export const maxYamlBytes = 1024 * 1024;
const maxProblemsShown = 50;

/** Each of these sets off a run of parser errors, none of which names it. */
const habits = [
  { pattern: /^```/m, message: "has a Markdown fence. Remove the lines of backticks." },
  { pattern: /^ *\t[ \t]*[^\s#]/m, message: "is indented with a tab, and YAML takes only spaces." },
];

export interface Problem extends Issue {
  origin: string;
  line?: number;
}

/** Where and how a value was written. */
export type Locate = (path: Path) => { line: number; spelling?: string; tag?: string };

export type Parsed<T> =
  { value: T; locate: Locate; problems?: undefined } | { value?: undefined; locate?: undefined; problems: Problem[] };

interface ParseOptions {
  rules?: (value: unknown) => Issue[];
  maxBytes?: number;
  customTags?: Tags;
}

/** Reads a YAML (or JSON) file as editors really save it. `rules` sees the value even when its shape is wrong. */
export function parseYamlFile<T>(
  bytes: Uint8Array,
  origin: string,
  schema: z.ZodType<T>,
  { rules = () => [], maxBytes = maxYamlBytes, customTags }: ParseOptions = {},
): Parsed<T> {
  const refuse = (message: string, line?: number) => ({ problems: [{ origin, line, path: [], message }] });
  if (bytes.length > maxBytes) return refuse(`is larger than the limit of ${maxBytes / 2 ** 20} MiB`);
  const text = withPlainSpaces(decodeText(bytes).replace(/\r\n?/g, "\n"));
  if (text.includes("\0")) return refuse("is not a text file");

  const lineCounter = new LineCounter();
  const lineAt = (offset: number) => lineCounter.linePos(offset).line;
  const documents = parseAllDocuments(text, {
    merge: true,
    prettyErrors: false,
    logLevel: "error",
    lineCounter,
    customTags,
  });
  const errors = documents.flatMap((document) => document.errors);
  if (errors.length > 0) {
    const habit = habits.find(({ pattern }) => pattern.test(text));
    if (habit) return refuse(habit.message, lineAt(text.search(habit.pattern)));
    return { problems: errors.map(({ pos, message }) => ({ origin, line: lineAt(pos[0]), path: [], message })) };
  }
  const [document, second] = documents.filter(({ contents }) => !isScalar(contents) || contents.value !== null);
  if (second) return refuse("starts a second YAML document; only one is read", lineAt(second.range[0]));

  let input: unknown;
  try {
    input = document?.toJS({ maxAliasCount: 2000 }) ?? {};
    JSON.stringify(input);
  } catch (error) {
    return refuse(`has an alias that cannot be expanded: ${messageOf(error).split("\n")[0]}`);
  }
  const locate: Locate = (path) => {
    const { offset, ...written } = document ? find(document, path) : { offset: 0 };
    return { line: lineAt(offset), ...written };
  };
  const { value, issues } = lenientRead(schema, input, (path) => locate(path).spelling);
  const problems = [...issues, ...rules(value)]
    .map((issue) => ({ ...issue, origin, line: locate(issue.path).line }))
    .sort((a, b) => a.line - b.line);
  return problems.length > 0 ? { problems } : { value: value as T, locate };
}

/** A line each: `trialrun.yaml:4: services.web.strat is not a known key. Did you mean "start"?` */
export function formatProblems(problems: Problem[]): string {
  const lines = problems.slice(0, maxProblemsShown).map(({ origin, line, path, message }) => {
    const key = path.map((part) => (typeof part === "number" ? `[${part}]` : `.${part}`)).join("");
    const place = `${origin}${line ? `:${line}` : ""}:`;
    return oneLine(`${place} ${shorten(key.replace(/^\./, ""), 200)} ${shorten(message, 300)}`);
  });
  if (problems.length > lines.length) lines.push(`and ${problems.length - lines.length} more`);
  return lines.join("\n");
}

/** Text copied from a web page has no-break spaces, which YAML does not take as indentation or after a key. */
const withPlainSpaces = (text: string) =>
  text.replace(/^[ \u00A0-]*(?:[\w.-]+:\u00A0+)?/gm, (start) => start.replaceAll("\u00A0", " "));

export function decodeText(bytes: Uint8Array): string {
  if ((bytes[0] === 0xff && bytes[1] === 0xfe) || (bytes[0] && bytes[1] === 0)) {
    return new TextDecoder("utf-16le").decode(bytes);
  }
  if ((bytes[0] === 0xfe && bytes[1] === 0xff) || (bytes[0] === 0 && bytes[1])) {
    return new TextDecoder("utf-16be").decode(bytes);
  }
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}

/** Where a path was written, through aliases and merge keys. A path that is absent gives its nearest parent. */
function find(document: Document, path: Path): { offset: number; spelling?: string; tag?: string } {
  const resolve = (node: unknown) => (isAlias(node) ? node.resolve(document) : node);

  function child(parent: unknown, part: string | number): { key: unknown; value: unknown } | undefined {
    if (isSeq(parent)) return { key: parent.items[Number(part)], value: parent.items[Number(part)] };
    if (!isMap(parent)) return undefined;
    const named = (name: string) => parent.items.filter(({ key }) => isScalar(key) && key.source === name);
    const merged = named("<<").flatMap(({ value }) => (isSeq(value) ? value.items : [value]));
    return named(String(part))[0] ?? merged.map((source) => child(resolve(source), part)).find(Boolean);
  }

  let node: unknown = document.contents;
  let offset = document.contents?.range?.[0] ?? 0;
  for (const part of path) {
    const pair = child(node, part);
    if (isNode(pair?.key)) offset = pair.key.range?.[0] ?? offset;
    node = resolve(pair?.value);
  }
  return { offset, spelling: isScalar(node) ? node.source : undefined, tag: isNode(node) ? node.tag : undefined };
}
