import { asText } from "../../../../lib/json.ts";
import { type Call, withOption } from "../call.ts";
import { leavesOf, withValue } from "../json.ts";
import type { Kit } from "../kit.ts";
import { harmlessValues } from "../manners.ts";
import { resourceOf, validCalls } from "../resource.ts";
import { fieldsOf, labelOf, type Route } from "../route.ts";
import { markIn, sampleOf, typeOf } from "../samples.ts";
import type { Shape } from "../shape.ts";
import { suspectIdleOption } from "../suspicions/option.ts";
import { suspectRefusal } from "../suspicions/refusal.ts";

const maxOptions = 10;
const pageSize = /^_?(limit|per_?page|page_?size|size|count|take|top|max|n)$/i;
const pageNumber = /^_?(page|offset|skip|start)$/i;

/** Gives a read each of its query options, over records that differ in what the options choose by. */
export async function tryOptions(kit: Kit, route: Route): Promise<void> {
  const { prober } = kit;
  const options = Object.entries(route.query)
    .filter(([name]) => !harmlessValues(route, name))
    .slice(0, maxOptions);
  if (route.method !== "GET" || options.length === 0) return;
  const create =
    resourceOf(kit, route).create ?? resourceOf(kit, { ...route, path: route.path.replace(/\/[^/]+\/?$/, "") }).create;
  const [read, ...creations] = await validCalls(kit, create ? [route, create, create, create] : [route]);
  if (!read) return;
  const records = creations.map(varied);
  prober.begin(`try the options of ${labelOf(route)}`);
  let isComparable = true;
  for (const record of records) {
    const { head, base } = await prober.send(record);
    isComparable &&= head?.isAccepted === base?.isAccepted;
  }
  const plain = await prober.send(read);
  const setting = plain.steps.slice(0, -1);
  const size = options.find(([name]) => pageSize.test(name))?.[0];

  for (const [name, shape] of options) {
    const isPaging = size !== undefined && pageNumber.test(name);
    const from = isPaging ? withOption(read, size, "1") : read;
    const without = isPaging ? await prober.send(from) : plain;
    for (const value of valuesFor(kit, name, shape, records[1]?.body ?? plain.base?.json)) {
      const sent = await prober.send(withOption(from, name, value));
      // Reads change nothing, so a replay needs none of those before.
      const opted = { ...sent, steps: [...setting, ...sent.steps.slice(-1)] };
      if (!sent.head) break;
      if (isComparable) suspectIdleOption(prober, without, opted, [name, value]);
      if (sent.base?.text !== without.base?.text)
        suspectRefusal(prober, opted, { wasMended: plain.head?.isAccepted && sent.head.status !== 404 });
    }
  }
}

/** The second of three records gets other flags and choices, and numbers that are in no order. */
function varied(call: Call, index: number): Call {
  const body = leavesOf(call.body).reduce((changed, { path, key, value }) => {
    const choices = fieldsOf(call.route)[key]?.enum;
    if (choices?.length) return withValue(changed, path, choices[index % choices.length]);
    if (typeof value === "boolean") return withValue(changed, path, index === 1);
    return typeof value === "number" && !/id$/i.test(key)
      ? withValue(changed, path, value + ([1, 2, 0][index] ?? 0))
      : changed;
  }, call.body);
  return { ...call, body };
}

function valuesFor({ prober }: Kit, name: string, shape: Shape, record: unknown): string[] {
  const leaves = leavesOf(record).filter(({ value }) => value !== null);
  const stem = name.toLowerCase().replace(/^(min|max)_?|_?(min|max)$/g, "");
  const own = leaves.find(({ key }) => [stem, `${stem}s`].includes(key.toLowerCase()))?.value;
  const guesses = (): unknown[] => {
    if (pageSize.test(name) || pageNumber.test(name)) return [1, 2];
    if (/^(q|query|search|term|keyword|text|filter|contains|prefix)$/i.test(name)) {
      const word =
        leaves.map(({ value }) => markIn(value) ?? /^[A-Za-z]{4,}/.exec(String(value))?.[0]).find(Boolean) ?? "a";
      return [word, word.toUpperCase()];
    }
    if (/^_?(sort|order)(_?by|ing)?$|^dir/i.test(name))
      return ["desc", ...new Set(leaves.slice(0, 3).flatMap(({ key }) => [key, `-${key}`]))];
    return typeOf(name, shape) === "boolean" ? [true, false] : [sampleOf(name, shape, prober.ground.random)].flat();
  };
  const values = [own, shape.example, ...(shape.enum ?? []), ...(shape.enum?.length ? [] : guesses())];
  return [...new Set(values.filter((value) => value !== undefined).map(asText))].slice(0, 8);
}
