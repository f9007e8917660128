/**
 * `flatMap` for the paths that run for each name of a project, where V8's own costs several times as much. It may give
 * one of the lists that it was given, so nothing may change them.
 */
export function gather<T, U>(items: readonly T[], listOf: (item: T) => U[]): U[] {
  if (items.length === 1) return listOf(items[0] as T);
  const all: U[] = [];
  for (const item of items) for (const one of listOf(item)) all.push(one);
  return all;
}
