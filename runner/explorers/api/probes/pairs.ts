import { asText } from "../../../../lib/json.ts";
import { type Call, withOption } from "../call.ts";
import { withValue } from "../json.ts";
import { fieldsOf, type Route } from "../route.ts";
import { typeOf } from "../samples.ts";
import type { Fields } from "../shape.ts";
import type { Variation } from "./variation.ts";

const maxPairs = 48;

type Choice = { name: string; apply(call: Call): Call };

/** Each two of a route's flags and choices together, since code has a branch for each and seldom a test for both. */
export function pairsOf(route: Route): Variation[] {
  const choices = [
    ...choicesIn(route.query, (call, name, value) => withOption(call, name, asText(value))),
    ...choicesIn(fieldsOf(route), (call, name, value) => ({ ...call, body: withValue(call.body, [name], value) })),
  ];
  return choices
    .flatMap((first, index) =>
      choices.slice(index + 1).flatMap((second) => (first.name === second.name ? [] : [{ first, second }])),
    )
    .slice(0, maxPairs)
    .map(({ first, second }) => ({
      name: `with both ${first.name} and ${second.name}`,
      apply: (call) => second.apply(first.apply(call)),
    }));
}

function choicesIn(fields: Fields, set: (call: Call, name: string, value: unknown) => Call): Choice[] {
  return Object.entries(fields).flatMap(([name, shape]) => {
    const values = typeOf(name, shape) === "boolean" ? [true, false] : (shape.enum?.slice(0, 5) ?? []);
    return values.map((value) => ({ name, apply: (call: Call) => set(call, name, value) }));
  });
}
