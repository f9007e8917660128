import { bindingOf, type Expression, unknown } from "../facts.ts";
import type { Evaluator } from "./evaluator.ts";
import { itemsOf, none, type Value } from "./values.ts";

/** What stands in `actual` where the type parameter stands in `type`. */
export function inferred(
  generic: Expression,
  type: Expression | undefined,
  actual: () => Value[],
  evaluator: Evaluator,
): Value[] {
  const within = (part: Expression | undefined, values: () => Value[]) => inferred(generic, part, values, evaluator);
  switch (type?.kind) {
    case "instance":
      if (type.of.kind === "name" && bindingOf(type.of) === generic) return actual();
      return (type.typeArguments ?? []).flatMap((part, index) =>
        within(part, () => actual().flatMap((value) => typeArgumentOf(value, index, evaluator))),
      );
    case "list":
      return within(type.items[0], () => itemsOf(actual()));
    case "function":
      return within(type.value, () => evaluator.results(actual()));
    case "either":
      return type.options.flatMap((option) => within(option, actual));
    default:
      return none;
  }
}

function typeArgumentOf(value: Value, index: number, evaluator: Evaluator): Value[] {
  if (value.kind === "instance") {
    return evaluator.values(value.frame?.typeArguments?.[index] ?? unknown, value.frame?.caller);
  }
  // A class in the place of `Constructor<T>` or the like.
  return value.kind === "defined" && value.definition.kind === "class" ? evaluator.results([value]) : none;
}
