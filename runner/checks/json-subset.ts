import { isMap } from "../../crds/lenient-read.ts";

export interface Mismatch {
  path: string;
  expected: unknown;
  actual: unknown;
}

/**
 * The first place where `actual` lacks something of `expected`. A map may have more keys. A list may have more items,
 * but those expected must come in order, and an empty list matches only an empty list.
 */
export function findMismatch(expected: unknown, actual: unknown, path = "json"): Mismatch | undefined {
  if (isMap(expected) && isMap(actual)) {
    return Object.entries(expected)
      .map(([key, value]) =>
        findMismatch(value, Object.hasOwn(actual, key) ? actual[key] : undefined, `${path}.${key}`),
      )
      .find(Boolean);
  }
  if (Array.isArray(expected) && Array.isArray(actual) && (expected.length > 0 || actual.length === 0)) {
    let next = 0;
    for (const [index, item] of expected.entries()) {
      const found = actual.findIndex((candidate, at) => at >= next && !findMismatch(item, candidate));
      if (found < 0) return findMismatch(item, actual[next], `${path}[${index}]`);
      next = found + 1;
    }
    return undefined;
  }
  return expected === actual ? undefined : { path, expected, actual };
}
