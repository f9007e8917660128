/** The first item for each key. */
export function distinct<T>(items: T[], keyOf: (item: T) => unknown = (item) => item): T[] {
  const keys = items.map((item) => JSON.stringify(keyOf(item)));
  const firstPlaces = new Map(keys.map((key, index) => [key, index] as const).reverse());
  return items.filter((_, index) => firstPlaces.get(keys[index] ?? "") === index);
}

/** The first of each list, then the second of each, and so on, so that no list uses up a budget alone. */
export function inTurns<T>(lists: T[][]): T[] {
  const longest = Math.max(0, ...lists.map((list) => list.length));
  return Array.from({ length: longest }, (_, turn) => lists.flatMap((list) => list.slice(turn, turn + 1))).flat();
}
