import { bindingOf, type Call, type Definition, type Expression, enclosing, type Member, type Name } from "../facts.ts";
import type { Evaluator } from "./evaluator.ts";
import { sharedLength } from "./modules.ts";
import { definitionsIn, type Value } from "./values.ts";

const maxBases = 40;
const numbers = /^(int|long|short|byte|double|float|Integer|Long|Double|Float|Number|Object)$/;

const isFunction = (value: Value) => definitionsIn([value], "function").length > 0;

/** A method is no field of the same name. Of classes with one full name, as two services may have, the nearest counts. */
export function narrowed(named: Name | Member, found: Value[]): Value[] {
  const { isMethod } = named;
  const fitting =
    isMethod === undefined ? found : found.filter((one) => one.kind === "external" || isFunction(one) === isMethod);
  if (fitting.length < 2 || named.kind !== "name" || named.scope.within.unit.language !== "java") return fitting;
  const from = named.scope.within.unit.path.split("/");
  const nearness = (value: Value) =>
    Math.max(0, ...definitionsIn([value], "class", "type").map(({ unit }) => sharedLength(unit.path.split("/"), from)));
  return best(fitting, nearness);
}

/** Whether one method may override another. A type parameter, told by its short name, stands for any type. */
export function hasSameSignature(
  { parameters: own = [] }: Definition,
  { parameters: other = [] }: Definition,
): boolean {
  const isOpen = (written = "") => /^[A-Z]{1,2}\d?$/.test(written);
  return (
    own.length === other.length &&
    own.every(({ written }, at) => written === other[at]?.written || isOpen(written) || isOpen(other[at]?.written))
  );
}

/** A class has its own members of a name, and the inherited overloads that it does not override. */
export function withInherited(declared: Value[], inherit: () => Value[]): Value[] {
  const [kept, inherited] = [[...declared], inherit()];
  for (const value of inherited.filter(({ kind }) => kind !== "external")) {
    const [method] = definitionsIn([value], "function");
    const isHidden = method
      ? definitionsIn(kept, "function").some((one) => hasSameSignature(one, method))
      : kept.some((one) => !isFunction(one));
    if (!isHidden) kept.push(value);
  }
  return kept.length > 0 ? kept : inherited.slice(0, 1);
}

/** Of the methods with one name, those that fit the arguments best. All, where the source does not settle it. */
export function overloadsFor(call: Call, found: Value[], evaluator: Evaluator): Value[] {
  if (found.length < 2 || call.within.unit.language !== "java") return found;
  const parametersOf = (value: Value) => definitionsIn([value], "function")[0]?.parameters ?? [];
  const isRest = (value: Value) => parametersOf(value).at(-1)?.written?.endsWith("...") ?? false;
  const counted = found.filter((one) => {
    const extra = call.arguments.length - parametersOf(one).length;
    return isFunction(one) && (extra === 0 || (extra >= -1 && isRest(one)));
  });
  if (counted.length < 2) return counted.length === 0 ? found : counted;
  const given = call.arguments.map((one) => typeNamesOf(one, evaluator));
  return best(counted, (one) =>
    parametersOf(one).reduce(
      (sum, { written = "" }, at) => sum + fit(written, given[at] ?? []),
      isRest(one) ? -0.01 : 0,
    ),
  );
}

/** `types` are an argument's, from the most exact. */
function fit(written: string, types: string[]): number {
  if (types.length === 0) return 0;
  const distance = types.indexOf(written.replace("...", ""));
  if (distance >= 0) return 3 - distance / maxBases;
  if (types[0] === "int" && numbers.test(written)) return 1;
  if (types[0] === "[]" && /(\[\]|\.\.\.)$/.test(written)) return 2;
  return /^(Object|[A-Z])(\.\.\.)?$/.test(written) ? 0.5 : 0;
}

function typeNamesOf(argument: Expression, evaluator: Evaluator): string[] {
  // A parameter counts by its declared type, whatever it is given.
  const bound = argument.kind === "name" ? bindingOf(argument) : undefined;
  const values = new Set(evaluator.values((bound?.kind === "parameter" && bound.declared) || argument));
  const names: string[] = [];
  for (const value of values) {
    if (value.kind === "string") names.push("String", "CharSequence");
    // What a library's method returns is not known.
    if (value.kind === "external" && /\b[A-Z]\w*$|^\w+$/.test(value.name)) names.push(value.name.replace(/.*\./, ""));
    if (value.kind === "collection" && names.length === 0) names.push("[]");
    if (value.kind !== "instance" || values.size > maxBases) continue;
    names.push(value.definition.name ?? "");
    for (const base of evaluator.values({ kind: "bases", of: value.definition })) values.add(base);
  }
  return names;
}

/** The classes around a name, the innermost first. */
export function classesAround(definition: Definition | undefined): Definition[] {
  const owner = enclosing(definition, "class", "type");
  return owner ? [owner, ...classesAround(owner.parent)] : [];
}

function best(values: Value[], scoreOf: (value: Value) => number): Value[] {
  const scores = values.map(scoreOf);
  const top = Math.max(...scores);
  return values.filter((_, index) => scores[index] === top);
}
