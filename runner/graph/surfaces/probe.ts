import { type Call, type Definition, type Expression, fileOf, receiverOf, type Unit, unknown } from "../facts.ts";
import { dialectOf } from "../read/dialects.ts";
import type { Evaluator } from "../resolve/evaluator.ts";
import type { Modules } from "../resolve/modules.ts";
import { holes, Texts } from "../resolve/texts.ts";
import { definitionsIn, type Frame } from "../resolve/values.ts";
import { maxPlaces } from "./surface.ts";

const maxChain = 12;
const maxHelpers = 2;

/** The questions that the frameworks of Python, Go, Java and Ruby ask about an expression. */
export class Probe {
  readonly evaluator: Evaluator;
  readonly modules: Modules;

  constructor(evaluator: Evaluator, modules: Modules) {
    this.evaluator = evaluator;
    this.modules = modules;
  }

  /** Without the parts that come from settings, as a base path may. Nothing if no part is written out. */
  text(expression: Expression | undefined): string | undefined {
    return this.variants(expression, undefined, maxHelpers)[0];
  }

  /** In a helper that is given the text, one for each call of the helper. */
  variants(expression: Expression | undefined, frame?: Frame, depth = 0): string[] {
    if (!expression) return [];
    const texts = new Texts(this.evaluator);
    const whole = texts.whole(expression, frame);
    const [of] = whole === undefined && depth < maxHelpers ? texts.open : [];
    const within = (inner: Frame | undefined, outer: Frame): Frame =>
      inner ? { ...inner, caller: within(inner.caller, outer) } : outer;
    const sites = of ? this.evaluator.sites.get(of, maxPlaces).map((call) => ({ of, call, depth })) : [];
    const given = sites.flatMap((site) => this.variants(expression, within(frame, site), depth + 1));
    const own = whole ?? texts.of(expression, frame)[0]?.replace(holes, "");
    return given.length > 0 ? [...new Set(given)] : whole !== undefined || own ? [own ?? ""] : [];
  }

  texts(expression: Expression | undefined): string[] {
    return (expression?.kind === "list" ? expression.items : [expression]).flatMap((one) => this.text(one) ?? []);
  }

  definitions(expression: Expression | undefined, ...kinds: Definition["kind"][]): Definition[] {
    return definitionsIn(this.evaluator.values(expression ?? unknown), ...kinds);
  }

  /** Such as `flask.Blueprint`, for what comes from a library. */
  libraries(expression: Expression | undefined): string[] {
    return this.evaluator.values(expression ?? unknown).flatMap((one) => (one.kind === "external" ? one.name : []));
  }

  /** A class and the project's classes that it inherits from, the nearest first. */
  lineage(definition: Definition): Definition[] {
    const found = new Set([definition]);
    for (const of of found) {
      for (const base of this.evaluator.values({ kind: "bases", of }))
        if ("definition" in base) found.add(base.definition);
    }
    return [...found];
  }

  /** The libraries' classes that it inherits from. */
  ancestors(definition: Definition): string[] {
    return this.lineage(definition).flatMap((of) => this.libraries({ kind: "bases", of }));
  }

  /** The functions that the project gives a class under this name, its own or inherited. */
  methods(definition: Definition, name: string): Definition[] {
    return definitionsIn(this.evaluator.members.of({ kind: "instance", definition }, name), "function");
  }

  template(name: string, from: Unit): Definition[] {
    const isTemplate = (path: string) => dialectOf(path)?.markup === "template" && `/${path}`.includes(`/${name}.`);
    const found = this.modules.named(name, from, isTemplate);
    return found ? [fileOf(found)] : [];
  }
}

/** The calls of a library that made a value. */
export const makersOf = (expression: Expression | undefined, evaluator: Evaluator): Call[] =>
  evaluator.values(expression ?? unknown).flatMap((value) => (value.kind === "external" && value.origin) || []);

/** The calls that a call is made on, through variables too, the nearest first. */
export function chainBefore(call: Call, evaluator: Evaluator): Call[] {
  const chain = new Set([call]);
  for (const link of chain) {
    const [maker] = makersOf(receiverOf(link), evaluator);
    if (maker && chain.size < maxChain) chain.add(maker);
  }
  return [...chain].slice(1);
}
