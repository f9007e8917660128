import type { Span } from "../facts.ts";
import { cellsPerNode, type FlatTree, type Grammar, parseHere } from "./parser.ts";

const none: Syntax[] = [];

/** A named node. */
export class Syntax implements Span {
  readonly type: string;
  readonly role: string | null;
  readonly start: number;
  readonly end: number;
  readonly #source: string;
  children = none;

  constructor({ cells, names }: FlatTree, at: number, source: string) {
    this.type = names[cells[at + 1] as number] as string;
    this.role = names[cells[at + 2] as number] ?? null;
    this.start = cells[at + 3] as number;
    this.end = cells[at + 4] as number;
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

/** Nothing if it takes too long. */
export async function parse(
  grammar: Grammar,
  source: string,
  parseFlat = parseHere,
): Promise<{ root: Syntax; hasError: boolean } | undefined> {
  const tree = await parseFlat(grammar, source);
  if (!tree) return undefined;
  const nodes: Syntax[] = [];
  for (let at = 0; at < tree.cells.length; at += cellsPerNode) {
    const node = new Syntax(tree, at, source);
    const parent = at > 0 ? nodes[tree.cells[at] as number] : undefined;
    if (parent?.children === none) parent.children = [node];
    else parent?.children.push(node);
    nodes.push(node);
  }
  return { root: nodes[0] as Syntax, hasError: tree.hasError };
}
