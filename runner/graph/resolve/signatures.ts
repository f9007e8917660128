import { type Call, type Definition, type Expression, elementOf, unknown } from "../facts.ts";
import type { Defined } from "./values.ts";

const maxSignatures = 3;

/** Of TypeScript's many signatures for one name, the first few that take this many arguments. */
export function signaturesFor(call: Call | undefined, called: Defined[]): Defined[] {
  return called.some(({ definition }) => definition.overloads)
    ? called.flatMap((one) => [
        ...fittest(call, one.definition.overloads?.map((definition) => ({ ...one, definition })) ?? []),
        one,
      ])
    : fittest(call, called);
}

function fittest(call: Call | undefined, functions: Defined[]): Defined[] {
  if (functions.length <= maxSignatures || call?.within.unit.language !== "javascript") return functions;
  const fitting = functions.filter(({ definition }) => capacityOf(definition) >= call.arguments.length);
  return (fitting.length > 0 ? fitting : functions).slice(0, maxSignatures);
}

function capacityOf({ parameters = [] }: Definition): number {
  const last = parameters.at(-1);
  if (!last?.isRest) return parameters.length;
  const tuple = last.declared?.kind === "list" ? last.declared.items : [];
  return tuple.length > 1 ? last.index + tuple.length : Number.POSITIVE_INFINITY;
}

export function typeOfArgument({ parameters = [] }: Definition, index: number): Expression {
  const last = parameters.at(-1);
  return last?.isRest && index >= last.index
    ? elementOf(last.declared ?? unknown, index - last.index)
    : (parameters[index]?.declared ?? unknown);
}
