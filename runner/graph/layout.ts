import { type Definition, type Expression, enclosing, isDefinition, lineAt, type Span, type Unit } from "./facts.ts";
import type { Node } from "./graph.ts";
import type { Surface } from "./surfaces/surface.ts";

/** The nodes of one file, and the part of its text that each has. */
export class Layout {
  readonly nodes: Node[] = [];
  readonly #unit: Unit;
  readonly #spans: Span[] = [];
  /** By index. */
  readonly #parents: number[] = [];

  /**
   * `found` is told the node of each definition and surface. A nameless function is a part of what it is written in,
   * unless it is `shared` by routes, as middleware is.
   */
  constructor(
    unit: Unit,
    surfaces: readonly Surface[],
    shared: Set<Expression | undefined>,
    service: string | undefined,
    found: Map<Definition | Surface, Node>,
  ) {
    this.#unit = unit;
    const definitions = unit.definitions.filter((one) => one.name || one.kind === "file" || shared.has(one));
    for (const part of [...definitions, ...surfaces].sort((a, b) => a.start - b.start || b.end - a.end)) {
      const parent = this.#indexAt(part.start, part.end);
      const node: Node = {
        kind: part.kind === "object" ? "variable" : part.kind,
        name: isDefinition(part) ? nameOf(part) : part.name,
        file: unit.path,
        line: lineAt(unit, part.start),
        endLine: lineAt(unit, Math.max(part.start, part.end - 1)),
        service,
        // One with no text of its own stands beside its handler.
        parent: this.nodes[part.start === part.end ? Math.min(parent, 0) : parent],
        incoming: [],
        outgoing: [],
      };
      found.set(part, node);
      this.nodes.push(node);
      this.#spans.push(part);
      this.#parents.push(parent);
    }
  }

  /** The innermost node at an offset. One call may declare several routes, which then share their text. */
  ownersAt(offset: number): Node[] {
    const owners: Node[] = [];
    const innermost = Math.max(0, this.#indexAt(offset, offset + 1));
    const { start, end } = this.#spans[innermost] as Span;
    for (let index = innermost; this.#spans[index]?.start === start && this.#spans[index]?.end === end; index -= 1) {
      const node = this.nodes[index] as Node;
      if (index === innermost || node.kind === "route") owners.push(node);
    }
    return owners;
  }

  lineAt(offset: number): number {
    return lineAt(this.#unit, offset);
  }

  #indexAt(start: number, end: number): number {
    let [low, high] = [-1, this.#spans.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if ((this.#spans[middle]?.start ?? 0) <= start) low = middle;
      else high = middle;
    }
    while (low > 0 && (this.#spans[low]?.end ?? 0) < end) low = this.#parents[low] ?? 0;
    return low;
  }
}

function nameOf({ kind, name = "(request handler)", receiver, parent, unit, start, end }: Definition): string {
  if (kind === "file") return unit.path;
  const literal = () =>
    unit.definitions.findLast(
      (one) => one.kind === "object" && one.members?.has(name) && one.start <= start && end <= one.end,
    );
  const owner =
    parent === enclosing(parent, "class", "type", "object")
      ? parent
      : parent?.kind === "file" && kind === "function"
        ? literal()
        : undefined;
  const prefix = receiver ?? owner?.name;
  return prefix && prefix !== name ? `${prefix}.${name}` : name;
}
