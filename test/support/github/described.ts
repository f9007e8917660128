import { dereference, lookUp } from "./api-description.ts";

interface Node {
  type?: string;
  format?: string;
  nullable?: boolean;
  enum?: unknown[];
  required?: string[];
  properties?: Record<string, Node>;
  oneOf?: Node[];
  anyOf?: Node[];
}

const byFormat: Record<string, string> = { uri: "https://github.example/", "date-time": "2020-01-01T00:00:00Z" };

/** An object of the description's schema `name`: these fields, and the least that will do for the other required ones. */
export const described = (name: string, fields: object) => fill(lookUp(`#/components/schemas/${name}`), fields);

function fill(schema: Node, given?: unknown): unknown {
  const node = dereference(schema);
  const isPlain = typeof given === "object" && given !== null && !Array.isArray(given);
  if (given !== undefined && !(isPlain && node.properties)) return given;
  if (given === undefined && node.nullable) return null;
  const [choice] = node.oneOf ?? node.anyOf ?? [];
  if (choice && !node.properties) return fill(choice);
  if (node.enum) return node.enum[0];
  if (node.type === "string") return byFormat[node.format ?? ""] ?? "";
  if (node.type !== "object" && !node.properties) return { array: [], boolean: false }[node.type ?? ""] ?? 0;
  const fields = (given ?? {}) as Record<string, unknown>;
  const names = new Set([...(node.required ?? []), ...Object.keys(fields).filter((key) => fields[key] !== undefined)]);
  return Object.fromEntries([...names].map((key) => [key, fill(node.properties?.[key] ?? {}, fields[key])]));
}
