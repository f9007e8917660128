import { isMap } from "../../../crds/lenient-read.ts";
import type { Condition } from "../../../crds/mock.ts";
import { asText } from "../../../lib/json.ts";
import { escapeRegExp } from "../../../lib/text.ts";

export const exactly = (text: string): Condition => (text.includes("*") ? { matches: escapeRegExp(text) } : text);

/** A condition for each plain value in it. A key that a path cannot name is passed over. */
export function jsonConditions(json: unknown, conditionOf = exactly, path = "json"): Record<string, Condition> {
  if (json === null) return { [path]: null };
  if (typeof json !== "object") return { [path]: conditionOf(asText(json)) };
  const children = Object.entries(json)
    .filter(([key]) => /^[^.[\]{}]+$/.test(key))
    .map(([key, value]) => jsonConditions(value, conditionOf, isMap(json) ? `${path}.${key}` : `${path}[${key}]`));
  return Object.assign({}, ...children);
}
