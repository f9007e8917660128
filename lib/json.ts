/** JSON.parse takes any depth, but what walks its result, JSON.stringify included, would overflow the stack. */
export const maxJsonNesting = 1000;

/** Nothing for a text that is not JSON, or is nested too deeply to work with. */
export function parseJson(text: string): unknown {
  try {
    const value = JSON.parse(text);
    return nestsDeeperThan(maxJsonNesting, value) ? undefined : value;
  } catch {
    return undefined;
  }
}

export function nestsDeeperThan(levels: number, value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false;
  return levels === 0 || Object.values(value).some((item) => nestsDeeperThan(levels - 1, item));
}

/** What a path such as `.items[0].id` leads to. */
export function valueAt(root: unknown, path: string): unknown {
  return path
    .split(/[.[\]]+/)
    .filter(Boolean)
    .reduce(
      (value, key) =>
        typeof value === "object" && value && Object.hasOwn(value, key) ? Reflect.get(value, key) : undefined,
      root,
    );
}

export const asText = (value: unknown): string => (typeof value === "string" ? value : JSON.stringify(value));

/** A copy in which each text has been through `change`. Keys stay as they are. */
export function mapTexts(value: unknown, change: (text: string) => unknown): unknown {
  if (typeof value === "string") return change(value);
  if (Array.isArray(value)) return value.map((item) => mapTexts(item, change));
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapTexts(item, change)]));
}
