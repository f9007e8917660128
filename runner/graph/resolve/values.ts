import type { Call, Definition, Expression, Text } from "../facts.ts";
import { gather } from "../gather.ts";
import type { Package } from "./modules.ts";

/** One use of a function or a generic type, which says what its parameters stand for. */
export interface Frame {
  of: Definition;
  /** Of what `of` is declared in. */
  outer?: Frame;
  /** Where the arguments are written. */
  caller?: Frame;
  call?: Call;
  typeArguments?: Expression[];
  /** What is asked is the type that an argument should have. */
  isExpecting?: boolean;
  depth: number;
  known?: Map<Expression, Value[]>;
}

/** A definition itself, or an instance of a class or a type. */
export interface Defined {
  kind: "defined" | "instance";
  definition: Definition;
  frame?: Frame;
}

export interface Collection {
  kind: "collection";
  isMap?: boolean;
  items(index?: number): Value[];
}

/** What comes from a library or the platform, such as `express.Router`. `origin` is the call that made it. */
export interface External {
  kind: "external";
  name: string;
  origin?: Call;
}

/** What an expression may stand for, as far as the source shows. */
export type Value =
  | Defined
  | Collection
  | External
  | Package
  | { kind: "string"; text: Text; frame?: Frame }
  /** A function that the language will call with these. */
  | { kind: "callback"; parameters: Value[][] };

export const none: Value[] = [];

/** A collection may be made from itself, as in `all = append(all, one)`. That part counts as nothing. */
export function collectionOf(read: Collection["items"], isMap?: boolean): Collection {
  let isReading = false;
  const items = (index?: number) => {
    if (isReading) return none;
    isReading = true;
    const found = read(index);
    isReading = false;
    return found;
  };
  return { kind: "collection", items, isMap };
}

export const itemsOf = (values: Value[], index?: number): Value[] =>
  gather(values, (value) => (value.kind === "collection" ? value.items(index) : none));

export const isOwn = ({ kind }: Value): boolean => kind !== "external";

export function definitionsIn(values: Value[], ...kinds: Definition["kind"][]): Definition[] {
  const found: Definition[] = [];
  for (const value of values) {
    if (value.kind === "defined" && kinds.includes(value.definition.kind)) found.push(value.definition);
  }
  return found;
}

export const namedBy = (values: Value[]): Definition[] =>
  definitionsIn(values, "function", "variable", "class", "object");

export function frameOf(definition: Definition, frame: Frame | undefined): Frame | undefined {
  let current = frame;
  while (current && current.of !== definition) current = current.outer;
  return current;
}

/** The part of a frame that code in `definition` can see. Outside of any, what is worked out once holds for all. */
export function visibleFrom(definition: Definition | undefined, frame: Frame | undefined): Frame | undefined {
  for (let current = definition; current && frame; current = current.parent) {
    const found = frameOf(current, frame);
    if (found) return found;
  }
  return undefined;
}

const maxValues = 12;

function isSame(a: Value, b: Value): boolean {
  if (a === b) return true;
  if (a.kind === "external") return b.kind === "external" && a.origin === b.origin && a.name === b.name;
  if (a.kind !== "defined" && a.kind !== "instance") return false;
  return a.kind === b.kind && a.definition === b.definition && a.frame === b.frame;
}

export function distinct(values: Value[]): Value[] {
  if (values.length < 2) return values.length === 0 ? none : values;
  const kept: Value[] = [];
  for (const value of values) {
    if (!kept.some((other) => isSame(value, other))) kept.push(value);
    if (kept.length === maxValues) break;
  }
  return kept;
}
