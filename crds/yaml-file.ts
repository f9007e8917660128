import { type Document, isMap, isNode, isScalar, isSeq, type Pair, type Tags, type YAMLMap } from "yaml";
import type { z } from "zod";
import { formatBytes } from "../lib/bytes.ts";
import { messageOf, oneLine, shorten } from "../lib/text.ts";
import { type Issue, lenientRead, type Path } from "./lenient-read.ts";
import { maxProblems } from "./reading-limits.ts";
import { lineFinder, YamlRefused, yamlDocuments } from "./yaml-document.ts";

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
  if (bytes.length > maxBytes) return refuse(`is larger than the limit of ${formatBytes(maxBytes)}`);
  const text = withPlainSpaces(decodeText(bytes).replace(/\r\n?/g, "\n"));
  if (text.includes("\0")) return refuse("is not a text file");

  const lineAt = lineFinder(text);
  let documents: Document.Parsed[];
  try {
    documents = yamlDocuments(text, { customTags });
  } catch (error) {
    if (!(error instanceof YamlRefused)) throw error;
    return refuse(error.message, lineAt(error.offset));
  }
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
    input = document?.toJS() ?? {};
  } catch (error) {
    return refuse(`cannot be read: ${messageOf(error).split("\n")[0]}`);
  }
  const find = finderIn(document);
  const locate: Locate = (path) => {
    const { offset, ...written } = find(path);
    return { line: lineAt(offset), ...written };
  };
  const { value, issues } = lenientRead(schema, input, (path) => locate(path).spelling);
  const problems = [...issues, ...(issues.length < maxProblems ? rules(value) : [])]
    .slice(0, maxProblems)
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

/** Finds where a path was written, through merge keys. A path that is absent gives its nearest parent. */
function finderIn(document: Document | undefined): (path: Path) => { offset: number; spelling?: string; tag?: string } {
  const indexes = new Map<Pair[], { named: Map<string | undefined, Pair>; merged: unknown[] }>();

  /** A search for each key of a large map would take quadratic time. */
  function indexOf({ items }: YAMLMap) {
    const nameOf = ({ key }: Pair) => (isScalar(key) ? key.source : undefined);
    const index = indexes.get(items) ?? {
      named: new Map(items.map((pair) => [nameOf(pair), pair])),
      merged: items
        .filter((pair) => nameOf(pair) === "<<")
        .flatMap(({ value }) => (isSeq(value) ? value.items : [value])),
    };
    indexes.set(items, index);
    return index;
  }

  function child(parent: unknown, part: string | number): { key: unknown; value: unknown } | undefined {
    if (isSeq(parent)) return { key: parent.items[Number(part)], value: parent.items[Number(part)] };
    if (!isMap(parent)) return undefined;
    const { named, merged } = indexOf(parent);
    return named.get(String(part)) ?? merged.map((source) => child(source, part)).find(Boolean);
  }

  return (path) => {
    let node: unknown = document?.contents;
    let offset = document?.contents?.range?.[0] ?? 0;
    for (const part of path) {
      const pair = child(node, part);
      if (isNode(pair?.key)) offset = pair.key.range?.[0] ?? offset;
      node = pair?.value;
    }
    return { offset, spelling: isScalar(node) ? node.source : undefined, tag: isNode(node) ? node.tag : undefined };
  };
}
