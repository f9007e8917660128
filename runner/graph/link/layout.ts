import { type Definition, enclosing, isDefinition, lineAt, type Span, type Unit } from "../facts.ts";
import type { Node } from "../graph.ts";
import type { Entrance } from "./entrances.ts";
import type { Trace } from "./ledger.ts";
import { fileIndexOf, ordinalOf } from "./units.ts";

/** What has a node in a file, besides its definitions with a name. */
export interface Plan {
  entrances: Entrance[];
  /** The ordinals of the nameless functions that routes share. Any other is a part of what it is written in. */
  shared: Set<number>;
}

/** By the index of the file, for those that have one. */
export function plansOf(byFile: Trace<Entrance[]>[]): Map<number, Plan> {
  const plans = new Map<number, Plan>();
  const planOf = (file: number) => {
    const plan = plans.get(file) ?? { entrances: [], shared: new Set() };
    plans.set(file, plan);
    return plan;
  };
  for (const [file, { result }] of byFile.entries()) {
    for (const entrance of result) {
      planOf(file).entrances.push(entrance);
      for (const ref of entrance.shared) planOf(fileIndexOf(ref)).shared.add(ordinalOf(ref));
    }
  }
  return plans;
}

/** A file's nodes in columns, which are quick to store and to load. */
export interface Sketches {
  kinds: Node["kind"][];
  names: string[];
  lines: number[];
  endLines: number[];
  parents: number[];
  /** A definition's ordinal, or an entrance's index. */
  parts: number[];
}

/** The nodes of one file, and the part of its text that each has. A node is told by its index. */
export class Layout {
  readonly sketches: Sketches = { kinds: [], names: [], lines: [], endLines: [], parents: [], parts: [] };
  readonly entrances: Entrance[];
  readonly #unit: Unit;
  readonly #spans: Span[] = [];
  readonly #parents: number[] = [];

  constructor(unit: Unit, plan: Plan | undefined) {
    this.#unit = unit;
    this.entrances = plan?.entrances ?? [];
    const { kinds, names, lines, endLines, parents, parts } = this.sketches;
    const definitions = unit.definitions.filter(
      (one) => one.name || one.kind === "file" || plan?.shared.has(one.ordinal),
    );
    for (const part of [...definitions, ...this.entrances].sort((a, b) => a.start - b.start || b.end - a.end)) {
      const parent = this.#indexAt(part.start, part.end);
      kinds.push(part.kind === "object" ? "variable" : part.kind);
      names.push(isDefinition(part) ? nameOf(part) : part.name);
      lines.push(lineAt(unit, part.start));
      endLines.push(lineAt(unit, Math.max(part.start, part.end - 1)));
      // One with no text of its own stands beside its handler.
      parents.push(part.start === part.end ? Math.min(parent, 0) : parent);
      parts.push(isDefinition(part) ? part.ordinal : this.entrances.indexOf(part));
      this.#spans.push(part);
      this.#parents.push(parent);
    }
  }

  /** The innermost node at an offset. One call may declare several routes, which then share their text. */
  ownersAt(offset: number): number[] {
    const owners: number[] = [];
    const innermost = Math.max(0, this.#indexAt(offset, offset + 1));
    const { start, end } = this.#spans[innermost] as Span;
    for (let index = innermost; this.#spans[index]?.start === start && this.#spans[index]?.end === end; index -= 1) {
      if (index === innermost || this.sketches.kinds[index] === "route") owners.push(index);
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
