import {
  bindingOf,
  type Call,
  type Definition,
  type Expression,
  fileOf,
  listOf,
  type Parameter,
  receiverOf,
  unknown,
  verbOf,
} from "../facts.ts";
import { gather } from "../gather.ts";
import { Sites } from "../link/sites.ts";
import type { Units } from "../link/units.ts";
import { wholeExport } from "../read/javascript-modules.ts";
import { builtinExpectation, builtinResult, loopedOver } from "./builtins.ts";
import { frameworkExpectation, frameworkResult } from "./frameworks.ts";
import { inferred } from "./generics.ts";
import { narrowed, overloadsFor } from "./java.ts";
import { libraryExpectation, libraryResult } from "./libraries.ts";
import { Members } from "./members.ts";
import type { Modules } from "./modules.ts";
import { signaturesFor, typeOfArgument } from "./signatures.ts";
import {
  collectionOf,
  type Defined,
  distinct,
  type Frame,
  frameOf,
  isOwn,
  itemsOf,
  none,
  type Value,
  visibleFrom,
} from "./values.ts";

type Kind<K extends Expression["kind"]> = Extract<Expression, { kind: K }>;

const maxSteps = 4000;
const maxNesting = 150;
const maxFrames = 5;
/** Of a type alias that is made from itself. */
const maxUnrollings = 2;
const maxCallSites = 8;

/** Works out what an expression may stand for, on demand and within a budget for each question. */
export class Evaluator {
  readonly members: Members;
  /** The calls of each function, as far as they are known. They tell what an untyped parameter holds. */
  sites: Sites;
  /** The functions for which `sites` was asked. */
  readonly asked = new Set<Definition>();
  readonly #modules: Modules;
  #known = new Map<Expression, Value[]>();
  #nesting = 0;
  #steps = 0;

  constructor(units: Units, modules: Modules) {
    this.#modules = modules;
    this.members = new Members(units, modules, this);
    this.sites = new Sites(units);
  }

  /** Where a cycle is cut depends on who enters it first. This work knows nothing of other work, and leaves nothing. */
  apart<T>(work: () => T): T {
    const outer = this.#known;
    this.#known = new Map();
    const result = work();
    this.#known = outer;
    return result;
  }

  spend(): boolean {
    if (this.#nesting === 0) this.#steps = 0;
    return ++this.#steps < maxSteps && this.#nesting < maxNesting;
  }

  /** What it names. A variable is an answer here, where `values` goes on to what it holds. */
  referents(expression: Expression, frame?: Frame): Value[] {
    if (!this.spend()) return none;
    this.#nesting += 1;
    const found = this.#evaluate(expression, frame);
    this.#nesting -= 1;
    return distinct(expression.kind === "name" || expression.kind === "member" ? narrowed(expression, found) : found);
  }

  values(expression: Expression, frame?: Frame): Value[] {
    return this.#unwrap(this.referents(expression, frame));
  }

  /** The functions that run when these are called. */
  functions(callees: Value[]): Defined[] {
    return gather(callees, (value) => {
      if (value.kind !== "defined" && value.kind !== "instance") return none;
      if (value.definition.kind === "function") return [value];
      const isClass = value.kind === "defined" && value.definition.kind === "class";
      return isClass ? this.members.constructorsOf(value) : this.members.of(value, "()");
    }).filter((value): value is Defined => value.kind === "defined" && value.definition.kind === "function");
  }

  /** What is called, where Ruby's `Cart.new` is a call of `Cart`. */
  callees(call: Call, frame?: Frame): Value[] {
    const isNew = call.within.unit.language === "ruby" && verbOf(call) === "new";
    const found = this.values((isNew && (receiverOf(call) ?? call.within.parent)) || call.callee, frame);
    return overloadsFor(call, found, this);
  }

  results(callees: Value[], call?: Call, caller?: Frame): Value[] {
    return gather(callees, (callee): Value[] => {
      if (callee.kind === "external") return [{ kind: "external", name: callee.name, origin: call }];
      if (callee.kind === "defined" && callee.definition.kind === "class") {
        const frame = call?.typeArguments && this.enter(callee, call, caller);
        return [{ kind: "instance", definition: callee.definition, frame: frame ?? callee.frame }];
      }
      return gather(signaturesFor(call, this.functions([callee])), (called) => {
        const { definition } = called;
        // An old-style constructor, with its methods on the prototype.
        if (!definition.value && definition.members) return [{ kind: "instance", definition }];
        return this.values(definition.value ?? unknown, call ? this.enter(called, call, caller) : called.frame);
      });
    });
  }

  /** What a collection holds, or any member of a table. */
  elements(values: Value[], index?: number): Value[] {
    return gather(values, (value) => {
      if (value.kind !== "defined" && value.kind !== "instance") return itemsOf([value], index);
      const { definition, frame } = value;
      const indexed = this.#unwrap(this.members.of(value, "[]")).filter(({ kind }) => kind !== "external");
      const held = definition.kind === "object" ? [...(definition.members?.values() ?? [])] : [];
      return [...indexed, ...gather(held, (one) => this.values(one, frame))];
    });
  }

  enter({ definition, frame: outer }: Defined, call: Call, caller?: Frame): Frame | undefined {
    const depth = (caller?.depth ?? 0) + 1;
    return depth > maxFrames
      ? outer
      : { of: definition, outer, caller, call, typeArguments: call.typeArguments, depth };
  }

  #unwrap(values: Value[]): Value[] {
    if (!values.some(isHolder)) return values;
    return distinct(
      gather(values, (value) => {
        if (!isHolder(value)) return [value];
        const { definition, frame } = value;
        return this.#once(definition, frame, () =>
          this.values(wholeOf(definition) ?? definition.value ?? unknown, frame),
        );
      }),
    );
  }

  /** It also ends cycles: what is being worked out counts as nothing. */
  #once(key: Expression, frame: Frame | undefined, work: () => Value[]): Value[] {
    if (frame) frame.known ??= new Map();
    const known = frame?.known ?? this.#known;
    const earlier = known.get(key);
    if (earlier) return earlier;
    known.set(key, none);
    // What is kept for all must not depend on how much of its budget the first to ask had left.
    const spent = this.#steps;
    if (!frame) this.#steps = 0;
    this.#nesting += 1;
    const found = distinct(work());
    if (!frame) this.#steps = spent;
    this.#nesting -= 1;
    known.set(key, found);
    return found;
  }

  #evaluate(expression: Expression, frame?: Frame): Value[] {
    switch (expression.kind) {
      case "unknown":
        return none;
      case "name": {
        const bound = bindingOf(expression);
        if (!bound) return this.#once(expression, undefined, () => this.members.free(expression));
        if (bound.kind !== "either" && bound.kind !== "member") return this.referents(bound, frame);
        return this.#once(bound, visibleFrom(expression.scope.within, frame), () => this.referents(bound, frame));
      }
      case "member": {
        const found = this.members
          .ofAny(this.values(expression.of, frame), expression.name)
          .filter((one) => !expression.isWritten === !(one.kind === "defined" && one.definition.isSetter));
        const added = !expression.isWritten && !found.some(isOwn) && this.members.decoration(expression);
        return added ? this.referents(added) : found;
      }
      case "call": {
        const seen = visibleFrom(expression.within, frame);
        return this.#once(expression, seen, () => this.#call(expression, seen));
      }
      case "parameter": {
        const seen = visibleFrom(expression.of, frame);
        return this.#once(expression, seen, () => this.#parameter(expression, seen));
      }
      case "import": {
        const module = this.#modules.find(expression);
        if (!module) return [{ kind: "external", name: expression.module }];
        return [module.kind === "package" ? module : { kind: "defined", definition: fileOf(module.unit) }];
      }
      case "text":
        return [{ kind: "string", text: expression, frame }];
      case "list": {
        const { items, isMap } = expression;
        const at = (index?: number) => (index !== undefined && items[index] ? [items[index]] : items.slice(0, 20));
        return [collectionOf((index) => gather(at(index), (item) => this.values(item, frame)), isMap)];
      }
      case "instance": {
        const { of, typeArguments } = expression;
        const work = () => gather(this.values(of, frame), (type) => this.#instance(type, typeArguments, frame));
        return typeArguments ? this.#once(expression, frame, work) : work();
      }
      case "generic":
        return this.#generic(expression, frameOf(expression.of, frame));
      case "element":
        return gather(this.values(expression.of, frame), (value) =>
          value.kind === "collection" && value.isMap ? loopedOver(value) : this.elements([value], expression.index),
        );
      case "result":
        return this.results(this.values(expression.of, frame));
      case "expected": {
        const seen = visibleFrom(expression.call.within, frame);
        return this.#once(expression, seen, () => this.#expected(expression, seen));
      }
      case "bases":
        return gather(expression.of.bases ?? [], (base) => this.values(base, frame));
      case "either":
        return gather(expression.options, (option) => this.referents(option, frame));
      default:
        return [{ kind: "defined", definition: expression, frame: visibleFrom(expression.parent, frame) }];
    }
  }

  #call(call: Call, frame?: Frame): Value[] {
    const callees = this.callees(call, frame);
    const own = this.results(callees, call, frame);
    if (callees.some(({ kind }) => kind !== "external")) return own;
    const known = (call.within.unit.language === "javascript" ? frameworkResult : libraryResult)(call, frame, this);
    const builtin = known.length > 0 ? known : builtinResult(call, frame, this);
    return builtin.length > 0 ? builtin : own;
  }

  #instance(type: Value, typeArguments: Expression[] | undefined, caller?: Frame): Value[] {
    if (type.kind !== "defined" || (type.definition.kind !== "class" && type.definition.kind !== "type")) return [type];
    const { definition } = type;
    if (definition.value && timesEntered(definition, caller) >= maxUnrollings) return none;
    const frame = typeArguments
      ? { of: definition, outer: type.frame, caller, typeArguments, depth: caller?.depth ?? 0 }
      : type.frame;
    const aliased = definition.value
      ? this.#once(definition, frame, () => this.values(definition.value ?? unknown, frame))
      : none;
    return definition.value && definition.kind === "type"
      ? aliased
      : [{ kind: "instance", definition, frame }, ...aliased];
  }

  #parameter(parameter: Parameter, frame?: Frame): Value[] {
    const { of, index, declared = unknown, fallback = unknown } = parameter;
    const typed = this.values(declared, frame);
    if (typed.some(({ kind }) => kind !== "external")) return typed;
    const use = frameOf(of, frame);
    const expected = gather(of.bases ?? [], (base) => this.values(base, frame));
    const contextual = gather(expected, (type) => {
      if (type.kind === "callback") return type.parameters[index] ?? none;
      return gather(this.functions([type]), (one) => this.values(typeOfArgument(one.definition, index), one.frame));
    });
    const passed = use?.call ? this.values(argumentFor(parameter, use.call), use.caller) : this.#passed(parameter);
    return [...contextual, ...passed, ...this.values(fallback, frame), ...typed];
  }

  /** Functions are left out: a wrapper would seem to call all that it ever wraps, for each of its callers. */
  #passed(parameter: Parameter): Value[] {
    if (parameter.declared?.kind === "unknown") return none;
    this.asked.add(parameter.of);
    return gather(this.sites.get(parameter.of, maxCallSites), (call) =>
      this.values(argumentFor(parameter, call)),
    ).filter((value) => value.kind !== "string" && !(value.kind === "defined" && value.definition.kind === "function"));
  }

  #expected({ call, index }: Kind<"expected">, frame?: Frame): Value[] {
    const called = signaturesFor(call, this.functions(this.callees(call, frame)));
    if (called.length === 0) {
      const expectations = [builtinExpectation, frameworkExpectation, libraryExpectation];
      return gather(expectations, (expectation) => expectation(call, frame, this));
    }
    return gather(called, (one) => {
      const entered = this.enter(one, call, frame);
      return this.values(typeOfArgument(one.definition, index), entered && { ...entered, isExpecting: true });
    });
  }

  #generic(generic: Kind<"generic">, frame?: Frame): Value[] {
    const given = frame?.typeArguments?.[generic.index];
    const found = this.#once(generic, frame, () => {
      if (given || !frame?.call) return this.values(given ?? unknown, frame?.caller);
      const { call, caller } = frame;
      return gather(generic.of.parameters ?? [], (parameter) =>
        inferred(generic, parameter.declared, () => this.values(argumentFor(parameter, call), caller), this),
      );
    });
    // An argument is expected to implement the bound. What comes back out is that argument alone.
    if (found.length > 0 && !frame?.isExpecting) return found;
    return [...found, ...this.#once(generic.bound, frame, () => this.values(generic.bound, frame))];
  }
}

const timesEntered = (definition: Definition, frame: Frame | undefined): number =>
  frame ? Number(frame.of === definition) + timesEntered(definition, frame.caller) : 0;

const wholeOf = (definition: Definition) =>
  definition.kind === "file" && definition.members?.size === 1 ? definition.members.get(wholeExport) : undefined;

const isHolder = (value: Value): value is Defined =>
  value.kind === "defined" &&
  (value.definition.kind === "variable" || !!value.definition.isGetter || !!wholeOf(value.definition));

export const argumentFor = ({ name, index, isRest }: Parameter, call: Call): Expression =>
  isRest ? listOf(...call.arguments.slice(index)) : (call.named?.get(name) ?? call.arguments[index] ?? unknown);
