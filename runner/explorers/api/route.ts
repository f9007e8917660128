import type { SideRole } from "../../../crds/report.ts";
import type { Fields, Shape } from "./shape.ts";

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
/** Base's source declares the route and head's does not. */
export const isRemoved = ({ code }: Route) => code.base !== undefined && code.head === undefined;
export const fieldsOf = (route: Route): Fields => route.body?.properties ?? {};

/** Equal for paths that differ only in the names of their parameters or in a last slash. */
export const outlineOf = (path: string) => path.replace(/\{[^{}]*\}/g, "{}").replace(/\/$/, "");

/** `/notes` for both `/notes` and `/notes/{id}`. */
export const collectionOf = (path: string) => outlineOf(path).replace(/\/\{\}$/, "");
export const isItem = ({ path }: Route) => outlineOf(path).endsWith("/{}");

export function mergeUploads(first: Upload | undefined, second: Upload | undefined): Upload | undefined {
  if (!first || !second) return first ?? second;
  const fields = first.fields.length > 0 ? first.fields : second.fields;
  return { fields, kinds: [...new Set([...first.kinds, ...second.kinds])] };
}
