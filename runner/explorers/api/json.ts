import { isMap } from "../../../crds/lenient-read.ts";

export type Path = (string | number)[];

export interface Leaf {
  path: Path;
  /** The last key on the way to it. */
  key: string;
  /** As `save:` names it, such as `json.items[0].id`. */
  source: string;
  value: unknown;
}

const maxLeaves = 3000;
const maxDepth = 6;

/** The values in a reply that hold no others, the shallowest first. */
export function leavesOf(json: unknown): Leaf[] {
  const queue: [Path, unknown][] = [[[], json]];
  const leaves: Leaf[] = [];
  for (const [path, value] of queue) {
    if (typeof value !== "object" || value === null) {
      const source = `json${path.map((key) => (typeof key === "number" ? `[${key}]` : `.${key}`)).join("")}`;
      leaves.push({ path, key: path.findLast((key) => typeof key === "string") ?? "", source, value });
    } else if (path.length < maxDepth) {
      const children = Array.isArray(value) ? [...value.entries()] : Object.entries(value);
      for (const [key, child] of children.slice(0, Math.max(0, maxLeaves - queue.length)))
        queue.push([[...path, key], child]);
    }
  }
  return leaves;
}

export function valueAt(json: unknown, path: Path): unknown {
  return path.reduce((value, key) => (typeof value === "object" && value ? Reflect.get(value, key) : undefined), json);
}

/** A copy with `value` at `path`. Undefined takes the key out. */
export function withValue(json: unknown, [key, ...rest]: Path, value: unknown): unknown {
  if (key === undefined) return value;
  const child = withValue(valueAt(json, [key]), rest, value);
  if (typeof key === "number")
    return (Array.isArray(json) ? json : []).toSpliced(key, 1, ...(child === undefined ? [] : [child]));
  const entries = Object.entries({ ...(isMap(json) ? json : {}), [key]: child });
  return Object.fromEntries(entries.filter(([, kept]) => kept !== undefined));
}

/** The least JSON that has `value` at `path`, for an expectation. */
export function subsetWith(path: Path, value: unknown): unknown {
  return path.reduceRight((inner, key) => (typeof key === "number" ? [inner] : { [key]: inner }), value);
}

/** The list in a reply, bare or in an envelope. */
export function listIn(json: unknown, depth = 0): { path: Path; items: unknown[] } | undefined {
  if (Array.isArray(json)) return { path: [], items: json };
  const inner = Object.entries(isMap(json) && depth < 2 ? json : {}).flatMap(([key, value]) => {
    const list = listIn(value, depth + 1);
    return list ? [{ ...list, path: [key, ...list.path] }] : [];
  });
  return inner.find(({ items }) => isMap(items[0])) ?? inner[0];
}
