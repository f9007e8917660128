import { type Call, withOption } from "../call.ts";
import type { Kit } from "../kit.ts";
import { harmlessParams, harmlessValues } from "../manners.ts";
import { labelOf, paramsOf, type Route } from "../route.ts";
import { suspectRefusal } from "../suspicions/refusal.ts";

/** Asks a route that fails or waits on demand for neither, so that a failure is its own. */
export async function turnDials({ prober, records }: Kit, route: Route): Promise<void> {
  const ofParams = harmlessParams(route);
  if (!ofParams || route.code.base === undefined || route.code.head === undefined) return;
  const params = paramsOf(route.path).map((name) => ({
    name,
    values: ofParams,
    set: (call: Call, value: string): Call => ({ ...call, params: { ...call.params, [name]: value } }),
  }));
  const options = Object.keys(route.query).map((name) => ({
    name,
    values: harmlessValues(route, name === "code" ? "status_code" : name) ?? [],
    set: (call: Call, value: string) => withOption(call, name, value),
  }));
  const dials = [...params, ...options].filter(({ values }) => values.length > 0);
  if (dials.length === 0) return;

  const calm = dials.reduce((call, { values, set }) => set(call, String(values[0])), await records.validCall(route));
  const outcome = await prober.try(calm);
  suspectRefusal(prober, outcome);
  // It fails whatever it is asked.
  if (!outcome.base || outcome.base.status >= 500) return;
  for (const { name, values, set } of dials) {
    for (const value of values.slice(1))
      await prober.try(set(calm, String(value)), `send ${labelOf(route)} with an odd ${name}`);
  }
}
