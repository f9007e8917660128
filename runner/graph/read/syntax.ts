import { createRequire } from "node:module";
import { Language, Parser, type TreeCursor } from "web-tree-sitter";
import type { Span } from "../facts.ts";

export type Grammar = "javascript" | "typescript" | "tsx" | "python" | "go" | "java" | "ruby";

const maxParseMs = 10_000;
const none: Syntax[] = [];

/** A named node, copied out of WebAssembly once: each question to the original costs a call across. */
export class Syntax implements Span {
  readonly type: string;
  readonly role: string | null;
  readonly start: number;
  readonly end: number;
  readonly #source: string;
  children = none;

  constructor(cursor: TreeCursor, source: string) {
    this.type = cursor.nodeType;
    this.role = cursor.currentFieldName;
    this.start = cursor.startIndex;
    this.end = cursor.endIndex;
    this.#source = source;
  }

  get text(): string {
    return this.#source.slice(this.start, this.end);
  }

  field(role: string): Syntax | undefined {
    return this.children.find((child) => child.role === role);
  }

  fields(role: string): Syntax[] {
    return this.children.filter((child) => child.role === role);
  }

  child(...types: string[]): Syntax | undefined {
    return this.children.find((child) => types.includes(child.type));
  }

  all(...types: string[]): Syntax[] {
    return this.children.filter((child) => types.includes(child.type));
  }

  /** Its own text up to a child, which has keywords such as `static`. */
  before(child: Syntax | undefined): string {
    return this.#source.slice(this.start, child?.start ?? this.start);
  }

  /** The sign between its first two children. */
  get operator(): string {
    return this.#source.slice(this.children[0]?.end, this.children[1]?.start).trim();
  }
}

const parsers = new Map<Grammar, Promise<Parser>>();
let runtime: Promise<void> | undefined;

async function createParser(grammar: Grammar): Promise<Parser> {
  runtime ??= Parser.init();
  await runtime;
  const file = createRequire(import.meta.url).resolve(`@vscode/tree-sitter-wasm/wasm/tree-sitter-${grammar}.wasm`);
  return new Parser().setLanguage(await Language.load(file));
}

/** Nothing if it takes too long. */
export async function parse(
  grammar: Grammar,
  source: string,
): Promise<{ root: Syntax; hasError: boolean } | undefined> {
  if (!parsers.has(grammar)) parsers.set(grammar, createParser(grammar));
  const parser = (await parsers.get(grammar)) as Parser;
  const deadline = Date.now() + maxParseMs;
  parser.reset();
  const tree = parser.parse(source, null, { progressCallback: () => Date.now() > deadline });
  if (!tree) return undefined;
  const cursor = tree.walk();
  try {
    return { root: copy(cursor, source), hasError: tree.rootNode.hasError };
  } finally {
    cursor.delete();
    tree.delete();
  }
}

function copy(cursor: TreeCursor, source: string): Syntax {
  const node = new Syntax(cursor, source);
  if (!cursor.gotoFirstChild()) return node;
  node.children = [];
  do {
    const child = cursor.nodeIsNamed ? copy(cursor, source) : undefined;
    if (child && !child.type.endsWith("comment")) node.children.push(child);
  } while (cursor.gotoNextSibling());
  cursor.gotoParent();
  return node;
}
