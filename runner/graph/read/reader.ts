import {
  bindingOf,
  type Call,
  type Definition,
  type Expression,
  either,
  enclosing,
  type Import,
  instanceOf,
  isDefinition,
  type Language,
  type Member,
  memberOf,
  type Name,
  type Parameter,
  type Scope,
  type Span,
  text,
  type Unit,
  unknown,
} from "../facts.ts";
import type { Syntax } from "./syntax.ts";

/** Notes what a node declares and calls, and gives its value if it has one. */
export type Rule =
  ((node: Syntax, reader: Reader) => Expression | undefined) | ((node: Syntax, reader: Reader) => void);
/** By the type of node. One without a rule has its children read. */
export type Rules = Record<string, Rule>;

const maxTextLength = 200;

/** Walks one file's syntax by a language's rules, and gathers its facts. */
export class Reader {
  readonly unit: Unit;
  readonly file: Definition;
  scope: Scope;
  readonly #rules: Rules;
  /** Functions whose return type is declared, so that their `return`s add nothing. */
  readonly #typed = new Set<Definition>();

  constructor(language: Language, source: string, rules: Rules) {
    const lines = lineStartsOf(source);
    const empty = { definitions: [], calls: [], references: [], imports: [], wildcards: [], branches: [] };
    this.unit = { path: "", language, lines, ...empty };
    this.file = {
      kind: "file",
      unit: this.unit,
      ordinal: 0,
      parent: undefined,
      start: 0,
      end: source.length,
      members: new Map(),
    };
    this.unit.definitions.push(this.file);
    // Only JavaScript chooses what it exports.
    this.scope = { within: this.file, names: language === "javascript" ? new Map() : this.file.members };
    this.unit.globals = this.scope.names;
    this.#rules = rules;
  }

  get within(): Definition {
    return this.scope.within;
  }

  read(node: Syntax | undefined): Expression {
    if (!node) return unknown;
    const rule = this.#rules[node.type];
    if (rule) return rule(node, this) ?? unknown;
    this.readAll(node.children);
    return unknown;
  }

  readAll(nodes: Syntax[] = []): Expression[] {
    return nodes.map((node) => this.read(node));
  }

  /** For what is called, or has a member taken: that is no reference of its own. */
  readPart(node: Syntax | undefined): Expression {
    const value = this.read(node);
    if (this.unit.references.at(-1) === value) this.unit.references.pop();
    return value;
  }

  name(node: Syntax, name = node.text): Name {
    return { kind: "name", name, scope: this.scope, at: node.start };
  }

  refer<T extends Name | Member>(reference: T): T {
    this.unit.references.push(reference);
    return reference;
  }

  member(object: Syntax | undefined, property: Syntax | undefined): Expression {
    return this.refer(memberOf(this.readPart(object), property?.text ?? "", property?.start));
  }

  /** `parts` are the nodes of a string, of which those of `holeType` hold code. */
  text(parts: Syntax[], holeType = ""): Expression {
    const read = (part: Syntax) =>
      part.type === holeType ? (this.readAll(part.children)[0] ?? unknown) : part.text.slice(0, maxTextLength);
    return text(...parts.map(read));
  }

  import(module: string, { start, end }: Span): Import {
    const found: Import = { kind: "import", module, unit: this.unit, start, end };
    this.unit.imports.push(found);
    return found;
  }

  call({ start, end }: Span, callee: Expression, values: Expression[], opens = start): Call {
    const call: Call = { kind: "call", callee, arguments: values, start, end, opens, within: this.within };
    for (const [index, value] of values.entries()) this.expect(value, { kind: "expected", call, index });
    this.unit.calls.push(call);
    return call;
  }

  /** Tells a literal or a function which type its place asks for. */
  expect(value: Expression, type: Expression): void {
    if (value.kind === "either") for (const option of value.options) this.expect(option, type);
    if (value.kind === "list") for (const item of value.items) this.expect(item, { kind: "element", of: type });
    if (value.kind === "object" || value.kind === "function") value.bases = [...(value.bases ?? []), type];
  }

  define(kind: Definition["kind"], { start, end }: Span, name?: string): Definition {
    const { unit, within: parent } = this;
    const definition: Definition = { kind, name, unit, ordinal: unit.definitions.length, parent, start, end };
    this.unit.definitions.push(definition);
    return definition;
  }

  /** Reads in a new scope, which is a block's unless `within` is given. */
  inside<T>(within: Definition | undefined, read: () => T): T {
    const outer = this.scope;
    this.scope = { parent: outer, within: within ?? outer.within };
    const result = read();
    this.scope = outer;
    return result;
  }

  bind(name: string, value: Expression, scope = this.scope): void {
    scope.names ??= new Map();
    scope.names.set(name, either(scope.names.get(name), value));
  }

  /** Adds to what a name may hold. False if no scope of this file has it. */
  assign(name: string, value: Expression): boolean {
    let scope: Scope | undefined = this.scope;
    while (scope && !scope.names?.has(name)) scope = scope.parent;
    const known = scope?.names?.get(name);
    if (known?.kind === "variable") known.value = either(known.value, value);
    else if (scope) this.bind(name, value, scope);
    return scope !== undefined;
  }

  addMember(owner: Definition | undefined, name: string, value: Expression): void {
    if (!owner) return;
    owner.members ??= new Map();
    owner.members.set(name, either(owner.members.get(name), value));
  }

  /** What `name = value` declares. Only outside of functions is a plain value a definition. */
  declare(name: string, value: Expression, span: Span, isLocal = this.within.kind === "function"): Expression {
    const takesName = isDefinition(value) && !value.name && value.start >= span.start && value.end <= span.end;
    if (takesName && !(isLocal && value.kind === "object")) {
      return Object.assign(value, { name, start: span.start, end: span.end });
    }
    return isLocal ? value : Object.assign(this.define("variable", span, name), { value });
  }

  /** Of the function that is being read. */
  parameter(name: string, declared?: Expression, fallback?: Expression): Parameter {
    const of = this.within;
    of.parameters ??= [];
    const parameter: Parameter = { kind: "parameter", name, of, index: of.parameters.length, declared, fallback };
    of.parameters.push(parameter);
    if (name) this.bind(name, parameter);
    return parameter;
  }

  declareResult(type: Expression): void {
    if (type.kind === "unknown") return;
    this.within.value = type;
    this.#typed.add(this.within);
  }

  returns(value: Expression): void {
    const { within } = this;
    if (this.#typed.has(within)) this.expect(value, within.value ?? unknown);
    else if (within.kind === "function") within.value = either(within.value, value);
  }

  get class(): Definition | undefined {
    return enclosing(this.within, "class");
  }

  get self(): Expression {
    return this.class ? instanceOf(this.class) : unknown;
  }

  /** `super`. */
  get bases(): Expression {
    return this.class ? { kind: "bases", of: this.class } : unknown;
  }

  finish(): Unit {
    // Most names are of parameters and local values, which lead nowhere.
    const leadsOn = (reference: Name | Member) =>
      reference.kind === "member" ||
      !["parameter", "call", "text", "list", "unknown", "instance"].includes(bindingOf(reference)?.kind ?? "");
    this.unit.references = this.unit.references.filter(leadsOn);
    return this.unit;
  }
}

function lineStartsOf(source: string): Uint32Array {
  const starts = [0];
  for (let at = source.indexOf("\n"); at >= 0; at = source.indexOf("\n", at + 1)) starts.push(at + 1);
  return new Uint32Array(starts);
}

export const block: Rule = (node, reader) => void reader.inside(undefined, () => reader.readAll(node.children));
export const firstChild: Rule = (node, reader) => reader.readAll(node.children)[0];
export const ignored: Rule = () => unknown;
export const reference: Rule = (node, reader) => reader.refer(reader.name(node));
export const returned: Rule = (node, reader) => reader.returns(reader.readAll(node.children)[0] ?? unknown);

export const choice: Rule = (node, reader) => {
  reader.read(node.field("condition"));
  return either(reader.read(node.field("consequence")), reader.read(node.field("alternative")));
};

export const binary: Rule = (node, reader) => {
  const [left = unknown, right = unknown] = reader.readAll(node.children);
  const { operator } = node;
  if (operator === "+") return left.kind === "text" ? text(...left.parts, right) : text(left, right);
  return ["||", "??", "or"].includes(operator)
    ? either(left, right)
    : ["&&", "and"].includes(operator)
      ? right
      : unknown;
};

/** One rule for several types of node. */
export const each = (types: string, rule: Rule): Rules =>
  Object.fromEntries(types.split(" ").map((type) => [type, rule]));
