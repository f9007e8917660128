import { isMap } from "../../../crds/lenient-read.ts";

/** What is known of a value: the part of JSON Schema that helps to make one up. */
export interface Shape {
  type?: string;
  format?: string;
  enum?: unknown[];
  example?: unknown;
  pattern?: string;
  minimum?: number;
  maximum?: number;
  minLength?: number;
  maxLength?: number;
  minItems?: number;
  items?: Shape;
  properties?: Fields;
  isRequired?: boolean;
  /** The app refuses a request that has it. */
  isUnwanted?: boolean;
  /** Only head has it, and does without it. What it does is not base's to judge, so comparisons leave it out. */
  isNew?: boolean;
}

export type Fields = Record<string, Shape>;

/** Where both know something, `first` is believed. */
export function mergeShapes(first: Shape | undefined, second: Shape | undefined): Shape | undefined {
  if (!first || !second) return first ?? second;
  const stated = Object.fromEntries(Object.entries(first).filter(([, value]) => value !== undefined));
  const properties = (first.properties ?? second.properties) && mergeFields(first.properties, second.properties);
  return { ...second, ...stated, properties, items: mergeShapes(first.items, second.items) };
}

export function mergeFields(first: Fields = {}, second: Fields = {}): Fields {
  const [ours, theirs] = [new Map(Object.entries(first)), new Map(Object.entries(second))];
  const names = [...new Set([...ours.keys(), ...theirs.keys()])].slice(0, 40);
  return Object.fromEntries(names.map((name) => [name, mergeShapes(ours.get(name), theirs.get(name)) ?? {}]));
}

export function shapeOf(example: unknown, depth = 0): Shape {
  if (example === null || depth > 4) return {};
  if (Array.isArray(example)) return { type: "array", items: shapeOf(example[0] ?? null, depth + 1) };
  if (!isMap(example)) return { type: typeof example, example };
  const entries = Object.entries(example).slice(0, 40);
  return {
    type: "object",
    properties: Object.fromEntries(entries.map(([name, value]) => [name, shapeOf(value, depth + 1)])),
  };
}
