// What one file says, in terms that all languages share. It depends on no other file, so it is cached by blob.

import { gather } from "./gather.ts";

export type Language = "javascript" | "python" | "go" | "java" | "ruby";

/** Offsets into a file's text. */
export interface Span {
  start: number;
  end: number;
}

export interface Unit {
  path: string;
  language: Language;
  /** Where each line starts. */
  lines: Uint32Array;
  /** The first is the file itself. */
  definitions: Definition[];
  /** What its top level declares, exported or not. */
  globals?: Map<string, Expression>;
  calls: Call[];
  /** Names that are read and not called. */
  references: (Name | Member)[];
  imports: Import[];
  /** Modules whose names are all taken in: `export *`, `from x import *`, `import x.*`. */
  wildcards: Expression[];
  /** Routes of a server that compares the address itself. */
  branches: (Span & { method: string; path: string })[];
  /** The Ruby of an ERB template, whose own language is that of its scripts. */
  embedded?: Unit;
  /** Java's and Go's. */
  packageName?: string;
  /** It has a shebang, or asks whether it is the main module. */
  isProgram?: boolean;
}

export interface Definition extends Span {
  /** `type`: an interface, or a type that is written out. `object`: a literal. */
  kind: "file" | "class" | "type" | "object" | "function" | "variable";
  name?: string;
  unit: Unit;
  /** Its index among the definitions of its unit. */
  ordinal: number;
  parent?: Definition;
  /** A file's are what it exports. */
  members?: Map<string, Expression>;
  /** What it extends or implements. For a literal or a function, the type that its place asks for. */
  bases?: Expression[];
  parameters?: Parameter[];
  /** What a variable holds, or a function returns. */
  value?: Expression;
  /** TypeScript's signatures for it, which often say more than its own. */
  overloads?: Definition[];
  decorators?: Call[];
  /** It is only a signature. */
  isAbstract?: boolean;
  isStatic?: boolean;
  /** It is a function that runs when it is read. */
  isGetter?: boolean;
  isSetter?: boolean;
  /** The type of a method that is declared outside of it, as in Go. */
  receiver?: string;
}

export interface Scope {
  parent?: Scope;
  names?: Map<string, Expression>;
  within: Definition;
}

export interface Call extends Span {
  kind: "call";
  callee: Expression;
  arguments: Expression[];
  /** Keyword arguments, an annotation's elements and an element's attributes. */
  named?: Map<string, Expression>;
  typeArguments?: Expression[];
  /** Where the arguments begin. In a chain, `start` is that of the whole chain. */
  opens: number;
  within: Definition;
}

export interface Parameter {
  kind: "parameter";
  name: string;
  of: Definition;
  index: number;
  declared?: Expression;
  fallback?: Expression;
  /** It takes the remaining arguments, and `declared` is the type of their list. */
  isRest?: boolean;
  /** Java's type by its simple name, which tells overloads apart. */
  written?: string;
}

export interface Name {
  kind: "name";
  name: string;
  scope: Scope;
  at: number;
  /** Java's methods and variables have names of their own. */
  isMethod?: boolean;
}

export interface Member {
  kind: "member";
  of: Expression;
  name: string;
  at: number;
  isMethod?: boolean;
  /** It is assigned to, which runs a setter and nothing else. */
  isWritten?: boolean;
}

export interface Import extends Span {
  kind: "import";
  module: string;
  unit: Unit;
}

export interface Text {
  kind: "text";
  parts: (string | Expression)[];
}

/** Any collection. A map is the list of its values. */
export interface List {
  kind: "list";
  items: Expression[];
  isMap?: boolean;
}

export type Expression =
  | Definition
  | Call
  | Parameter
  | Name
  | Member
  | Import
  | Text
  | List
  | { kind: "instance"; of: Expression; typeArguments?: Expression[] }
  | { kind: "generic"; of: Definition; index: number; bound: Expression }
  | { kind: "element"; of: Expression; index?: number; key?: Expression }
  | { kind: "result"; of: Expression }
  | { kind: "expected"; call: Call; index: number }
  | { kind: "bases"; of: Definition }
  | { kind: "either"; options: Expression[] }
  | { kind: "unknown" };

export const unknown: Expression = { kind: "unknown" };
export const text = (...parts: Text["parts"]): Text => ({ kind: "text", parts });
export const listOf = (...items: Expression[]): List => ({ kind: "list", items });
export const memberOf = (of: Expression, name: string, at = 0): Member => ({ kind: "member", of, name, at });
export const elementOf = (of: Expression, index?: number): Expression => ({ kind: "element", of, index });
export const resultOf = (of: Expression): Expression => ({ kind: "result", of });

export const instanceOf = (of: Expression, typeArguments?: Expression[]): Expression =>
  typeArguments?.length ? { kind: "instance", of, typeArguments } : { kind: "instance", of };

const maxOptions = 24;

export function either(...all: (Expression | undefined)[]): Expression {
  const options = gather(all, optionsOf).slice(0, maxOptions);
  return options.length > 1 ? { kind: "either", options } : (options[0] ?? unknown);
}

const optionsOf = (one: Expression | undefined): Expression[] =>
  one?.kind === "either" ? one.options : one && one.kind !== "unknown" ? [one] : [];

export const isDefinition = (value: { kind: string }): value is Definition => "parent" in value;

/** The last word of what is called: `get` for `app.get(…)`. */
export const verbOf = ({ callee }: Call): string =>
  callee.kind === "name" || callee.kind === "member" ? callee.name : "";

export const receiverOf = ({ callee }: Call): Expression | undefined =>
  callee.kind === "member" ? callee.of : undefined;

/** The words of a chain, without its arguments: `http.Client.Get`. */
export function spelling(expression: Expression | undefined): string {
  if (expression?.kind === "name") return expression.name;
  if (expression?.kind === "call") return spelling(expression.callee);
  if (expression?.kind === "instance") return spelling(expression.of);
  return expression?.kind === "member" ? `${spelling(expression.of)}.${expression.name}` : "";
}

/** A text that is written out whole. */
export const literalOf = (expression: Expression | undefined): string | undefined =>
  expression?.kind === "text" && expression.parts.every((part) => typeof part === "string")
    ? expression.parts.join("")
    : undefined;

export const fileOf = (unit: Unit): Definition => unit.definitions[0] as Definition;

/** With what is embedded in it. */
export const codeOf = (unit: Unit): Unit[] => (unit.embedded ? [unit, unit.embedded] : [unit]);

/** The nearest that fits, starting with `definition` itself. */
export function enclosing(definition: Definition | undefined, ...kinds: Definition["kind"][]): Definition | undefined {
  let current = definition;
  while (current && !kinds.includes(current.kind)) current = current.parent;
  return current;
}

/** What a name is bound to in its own file. */
export function bindingOf({ name, scope }: Pick<Name, "name" | "scope">): Expression | undefined {
  for (let current: Scope | undefined = scope; current; current = current.parent) {
    const bound = current.names?.get(name);
    if (bound) return bound;
  }
  return undefined;
}

export function lineAt({ lines }: Unit, offset: number): number {
  let [low, high] = [0, lines.length];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if ((lines[middle] ?? 0) <= offset) low = middle;
    else high = middle;
  }
  return low + 1;
}

/** A keyword argument, or a property of an object among the arguments. */
export function optionOf(call: Call, ...names: string[]): Expression | undefined {
  for (const name of names) {
    let found = call.named?.get(name);
    for (const one of call.arguments) if (one.kind === "object") found ??= one.members?.get(name);
    if (found) return found;
  }
  return undefined;
}
