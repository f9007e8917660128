import { unescape as decode } from "node:querystring";
import type { Condition } from "../../../crds/mock.ts";
import { parseRequestLine } from "../../../crds/step.ts";
import { asText } from "../../../lib/json.ts";
import { escapeRegExp } from "../../../lib/text.ts";
import { withinMs } from "../../../lib/time-limit.ts";

const patternMs = 1000;

/** The values of its `:name` segments, when a call fits a `when`. */
export function matchLine(when: string | undefined, method: string, url: URL): Map<string, string> | undefined {
  if (when === undefined) return new Map();
  const wanted = parseRequestLine(when);
  if (wanted.method !== method) return undefined;
  const { pathname, searchParams } = new URL(`http://mock/${wanted.path.replace(/^(https?:\/\/[^/]*)?\/?/, "")}`);
  const [pattern, path] = [pathname.split("/"), url.pathname.split("/")];
  const fits =
    segmentsMatch(pattern, path) &&
    [...searchParams].every(([name, value]) => url.searchParams.getAll(name).includes(value));
  if (!fits) return undefined;
  return new Map(
    pattern.flatMap((part, index) => (part.startsWith(":") ? [[part.slice(1), decode(path[index] ?? "")]] : [])),
  );
}

function segmentsMatch(pattern: string[], path: string[]): boolean {
  const isOpenEnded = pattern.at(-1)?.endsWith("*");
  if (isOpenEnded ? path.length < pattern.length : path.length !== pattern.length) return false;
  return pattern.every((wanted, index) => {
    const segment = path[index] ?? "";
    if (wanted.startsWith(":")) return segment !== "";
    return wanted.endsWith("*") ? segment.startsWith(wanted.slice(0, -1)) : segment === wanted;
  });
}

/** A pattern that takes too long does not match. */
export function holds(condition: Condition, value: unknown): boolean {
  if (condition === null) return value === null;
  if (typeof condition === "object" && "absent" in condition) return value === undefined;
  if (value === undefined) return false;
  const text = asText(value);
  if (typeof condition === "string" && !condition.includes("*")) return text === condition;
  const source = typeof condition === "string" ? condition.split("*").map(escapeRegExp).join(".*") : condition.matches;
  try {
    return withinMs(patternMs, () => new RegExp(`^(?:${source})$`, "s").test(text));
  } catch {
    return false;
  }
}
