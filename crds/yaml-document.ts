// Turns YAML into a document within limits. The library alone overflows its stack on deep nesting, takes quadratic time
// over keys and aliases, and lets a few aliases of empty lists or long texts expand to gigabytes.
import {
  type Alias,
  Composer,
  type CST,
  type Document,
  isAlias,
  isMap,
  isNode,
  isPair,
  isScalar,
  isSeq,
  Lexer,
  LineCounter,
  type Node,
  Parser,
  Scalar,
  type Tags,
  type YAMLMap,
  YAMLParseError,
} from "yaml";
import { formatBytes } from "../lib/bytes.ts";
import { grouped } from "../lib/text.ts";
import { maxNesting, maxProblems, tooDeep } from "./reading-limits.ts";

export const maxYamlTokens = 5_000_000;
export const maxAliasValues = 1_000_000;
export const maxAliasText = 16 * 2 ** 20;

/** Its message follows a file's name. */
export class YamlRefused extends Error {
  readonly offset: number;

  constructor(message: string, offset = 0) {
    super(message);
    this.offset = offset;
  }
}

interface YamlOptions {
  customTags?: Tags;
  /** For another tool's file: of two equal keys the last counts, and an alias inside its own anchor is empty. */
  isForeign?: boolean;
}

/** The documents have no aliases left. Mistakes in the syntax are in their `errors`. */
export function yamlDocuments(text: string, { customTags, isForeign = false }: YamlOptions = {}): Document.Parsed[] {
  const composer = new Composer({ merge: true, logLevel: "error", uniqueKeys: false, customTags });
  keepFewErrors(composer);
  const documents = [...composer.compose(tokensOf(text), true, text.length)];
  for (const document of documents) if (document.errors.length === 0) expandAliases(document, isForeign);
  return documents;
}

/** The value of another tool's file, such as an OpenAPI description. With `despiteErrors`, whatever can be made of it. */
export function foreignYaml(text: string, { despiteErrors = false } = {}): unknown {
  const [document, second] = yamlDocuments(text, { isForeign: true });
  const [error] = document?.errors ?? [];
  if (!despiteErrors && error) throw new Error(`${error.message} at line ${lineFinder(text)(error.pos[0])}`);
  if (!despiteErrors && second) throw new Error("it has several documents");
  if (document && error) expandAliases(document, true);
  return document?.toJS();
}

export function lineFinder(text: string): (offset: number) => number {
  const counter = new LineCounter();
  counter.addNewLine(0);
  for (const { index } of text.matchAll(/\n/g)) counter.addNewLine(index + 1);
  return (offset) => counter.linePos(offset).line;
}

/** A megabyte of stray commas is a million errors, each with a stack trace. The library has no option for this. */
function keepFewErrors(composer: Composer): void {
  const onError = Reflect.get(composer, "onError");
  let count = 0;
  Reflect.set(composer, "onError", (place: unknown, code: string, message: string, isWarning?: boolean) => {
    if (!isWarning && ++count <= maxProblems) onError(place, code, message);
  });
}

function* tokensOf(text: string): Generator<CST.Token> {
  // Counted first, since a parsed token takes a hundred times the memory of its text.
  let count = 0;
  for (const _ of new Lexer().lex(text)) {
    if (++count > maxYamlTokens)
      throw new YamlRefused(`has more than the limit of ${grouped(maxYamlTokens)} YAML tokens`);
  }
  const parser = new Parser();
  for (const lexeme of new Lexer().lex(text)) {
    for (const token of parser.next(lexeme)) {
      yield token;
      // What follows is no longer in any document, and each of its tokens would be an error too.
      if (token.type === "error") return;
    }
    // Beside the maps and lists, the stack holds the document and a scalar.
    if (parser.stack.length > maxNesting + 2) throw new YamlRefused(tooDeep, parser.offset);
  }
  yield* parser.end();
}

interface Size {
  values: number;
  text: number;
  levels: number;
}

/** Puts each anchor's node in the place of its aliases, and counts what that adds without copying anything. */
function expandAliases(document: Document.Parsed, isForeign: boolean): void {
  const anchors = new Map<string, Node>();
  const sizes = new Map<Node, Size>();
  const added = { values: 0, text: 0 };
  const refuse = (message: string, node: Node): never => {
    throw new YamlRefused(message, node.range?.[0]);
  };

  function follow(alias: Alias): [Node, Size] {
    const cannot = (why: string) => refuse(`has an alias that cannot be expanded: *${alias.source} ${why}`, alias);
    const target = anchors.get(alias.source) ?? cannot("has no anchor before it");
    const size = sizes.get(target);
    if (!size) return isForeign ? visit(new Scalar(null)) : cannot("is inside its own anchor");
    added.values += size.values;
    added.text += size.text;
    if (added.values > maxAliasValues)
      refuse(`has aliases that add more than the limit of ${grouped(maxAliasValues)} values`, alias);
    if (added.text > maxAliasText)
      refuse(`has aliases that add more than the limit of ${formatBytes(maxAliasText)} of text`, alias);
    // A mistake in it is shown at the alias's own line.
    return [Object.assign(Object.create(target), { range: alias.range, anchor: undefined }), size];
  }

  function visit(node: Node): [Node, Size] {
    if (isAlias(node)) return follow(node);
    if (node.anchor) anchors.set(node.anchor, node);
    const size = { values: 1, text: isScalar(node) ? (node.source?.length ?? 0) : 0, levels: isScalar(node) ? 0 : 1 };
    const take = (child: unknown): unknown => {
      if (isPair(child)) return Object.assign(child, { key: take(child.key), value: take(child.value) });
      if (!isNode(child)) return child;
      const [expanded, { values, text, levels }] = visit(child);
      size.values += values;
      size.text += text;
      size.levels = Math.max(size.levels, levels + 1);
      return expanded;
    };
    if (isMap(node) && !isForeign) refuseRepeatedKeys(node, document);
    if (isMap(node) || isSeq(node)) Object.assign(node, { items: node.items.map(take) });
    if (size.levels > maxNesting) refuse(tooDeep, node);
    if (node.anchor) sizes.set(node, size);
    return [node, size];
  }

  if (document.contents) visit(document.contents);
}

function refuseRepeatedKeys({ items }: YAMLMap, { errors }: Document): void {
  const seen = new Set<unknown>();
  for (const { key } of items) {
    if (!isScalar(key)) continue;
    const [start = 0] = key.range ?? [];
    if (seen.has(key.value) && errors.length < maxProblems)
      errors.push(new YAMLParseError([start, start], "DUPLICATE_KEY", "Map keys must be unique"));
    seen.add(key.value);
  }
}
