import { isMap } from "../../../crds/lenient-read.ts";
import type { SideRole } from "../../../crds/report.ts";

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

/** How a route takes files, in a multipart body. Either list is empty where nothing tells. */
export interface Upload {
  fields: string[];
  /** Endings such as `png`, the likeliest to be accepted first. */
  kinds: string[];
}

/** A request as the docs or the app's own pages write it. */
export interface Example {
  /** With its query. */
  address: string;
  headers?: Record<string, string>;
  json?: unknown;
  form?: Record<string, string>;
  body?: string;
  /** Head's docs give it, so it is meant to work. */
  isDocumented: boolean;
}

export interface Route {
  method: string;
  /** Such as `/notes/{id}`. */
  path: string;
  /** Absent for the main service. */
  service?: string;
  params: Fields;
  query: Fields;
  headers: Fields;
  body?: Shape;
  isForm?: boolean;
  upload?: Upload;
  examples: Example[];
  /** The handler and what it calls, on each side whose source declares the route. */
  code: Partial<Record<SideRole, string>>;
  /** Head's OpenAPI description has it, so its shapes are promises and not guesses. */
  isSpecified?: boolean;
}

export const methods = ["GET", "POST", "PUT", "PATCH", "DELETE"];

export function newRoute(method: string, path: string, known: Partial<Route> = {}): Route {
  const blank = { params: {}, query: {}, headers: {}, examples: [], code: {} };
  return { ...blank, ...known, method: method.toUpperCase(), path: toTemplate(path) };
}

/** Each framework's way to write a parameter becomes `{name}`. */
export function toTemplate(path: string): string {
  const template = `/${path.slice(0, 300)}`
    .replace(/\(\?P?<(\w+)>[^)]*\)/g, "{$1}")
    .replace(/<(?:\w+(?:\([^)]*\))?:)?(\w+)>/g, "{$1}")
    .replace(/\{(\w+)(?::(?:[^{}]|\{[\d,]+\})*|\.{3})\}/g, "{$1}")
    .replace(/\{(\/[^{}]*)\}/g, "$1")
    .replace(/:(\w+)(?:\([^)]*\)|\{[^}]*\})?[?*+]?/g, "{$1}")
    .replace(/\[{1,2}(?:\.{3})?(\w+)\]{1,2}/g, "{$1}")
    .replace(/\{?\*(\w*)\}?/g, (_, name) => `{${name || "rest"}}`)
    .replace(/\{\$\}|[\^$?\\\s]/g, "");
  return template.replace(/\/{2,}/g, "/");
}

export const labelOf = ({ method, path }: Route) => `${method} ${path}`;
export const paramsOf = (path: string) => [...path.matchAll(/\{([^{}]+)\}/g)].map(([, name = ""]) => name);
export const wordsOf = (path: string) => path.split("/").filter((segment) => segment && !segment.includes("{"));
export const takesBody = ({ method }: Route) => ["POST", "PUT", "PATCH"].includes(method);
export const isEdited = ({ code }: Route) => code.head !== code.base;
export const fieldsOf = (route: Route): Fields => route.body?.properties ?? {};

/** Equal for paths that differ only in the names of their parameters or in a last slash. */
export const outlineOf = (path: string) => path.replace(/\{[^{}]*\}/g, "{}").replace(/\/$/, "");

/** `/notes` for both `/notes` and `/notes/{id}`. */
export const collectionOf = (path: string) => outlineOf(path).replace(/\/\{\}$/, "");
export const isItem = ({ path }: Route) => outlineOf(path).endsWith("/{}");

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

export function mergeUploads(first: Upload | undefined, second: Upload | undefined): Upload | undefined {
  if (!first || !second) return first ?? second;
  const fields = first.fields.length > 0 ? first.fields : second.fields;
  return { fields, kinds: [...new Set([...first.kinds, ...second.kinds])] };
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
