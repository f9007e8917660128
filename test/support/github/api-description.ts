import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

export interface Parameter {
  name: string;
  in: string;
  required?: boolean;
  schema: Schema;
  "x-multi-segment"?: boolean;
}

export interface Schema {
  type?: string;
  properties?: Record<string, Schema>;
}

export interface Payload {
  required?: boolean;
  content?: Record<string, { schema: Schema }>;
}

export interface Operation {
  operationId: string;
  parameters?: Parameter[];
  requestBody?: Payload;
  responses: Record<string, Payload>;
}

export interface OperationMatch {
  operation: Operation;
  pathValues: Record<string, string>;
}

interface Description {
  paths: Record<string, Record<string, Operation>>;
}

let loaded: Description | undefined;

function description(): Description {
  if (loaded) return loaded;
  // The package's index would load the description of every GitHub product.
  const file = createRequire(import.meta.url).resolve("@octokit/openapi/generated/api.github.com.json");
  loaded = JSON.parse(readFileSync(file, "utf8")) as Description;
  return loaded;
}

export function lookUp<Target>(pointer: string): Target {
  const keys = pointer.split("/").slice(1);
  return keys.reduce<unknown>((node, key) => (node as Record<string, unknown>)[key], description()) as Target;
}

export function dereference<Target extends object>(node: Target): Target {
  return "$ref" in node && typeof node.$ref === "string" ? dereference(lookUp<Target>(node.$ref)) : node;
}

export function parametersOf(operation: Operation): Parameter[] {
  return (operation.parameters ?? []).map(dereference);
}

export function findOperation(method: string, path: string): OperationMatch | undefined {
  for (const { pattern, operation } of routesFor(method.toLowerCase())) {
    const match = pattern.exec(path);
    if (!match) continue;
    try {
      const values = Object.entries(match.groups ?? {}).map(([name, value]) => [name, decodeURIComponent(value)]);
      return { operation, pathValues: Object.fromEntries(values) };
    } catch {
      return undefined;
    }
  }
  return undefined;
}

const routesByMethod = new Map<string, { pattern: RegExp; operation: Operation }[]>();

/** The most literal template comes first, so that `commits/{ref}` does not swallow `commits/{ref}/statuses`. */
function routesFor(method: string) {
  const routes =
    routesByMethod.get(method) ??
    Object.entries(description().paths)
      .sort(([first], [second]) => literalLength(second) - literalLength(first))
      .flatMap(([template, { [method]: operation }]) =>
        operation ? [{ pattern: patternFor(template, operation), operation }] : [],
      );
  routesByMethod.set(method, routes);
  return routes;
}

function literalLength(template: string): number {
  return template.replace(/\{.+?\}/g, "").length;
}

function patternFor(template: string, operation: Operation): RegExp {
  const source = template.replaceAll(".", "\\.").replace(/\{(.+?)\}/g, (_, name: string) => {
    const spansSegments = parametersOf(operation).some((each) => each.name === name && each["x-multi-segment"]);
    return `(?<${name.replaceAll("-", "_")}>${spansSegments ? ".+" : "[^/]+"})`;
  });
  return new RegExp(`^${source}$`);
}
