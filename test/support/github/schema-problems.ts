import { Ajv, type ValidateFunction } from "ajv";
import formats from "ajv-formats";
import { dereference, type Schema } from "./api-description.ts";

const ajv = new Ajv({ strict: false, allErrors: true, code: { optimize: false } });
formats.default(ajv);

const validators = new WeakMap<Schema, ValidateFunction>();

/** How a value departs from a schema of the description, which is compiled on first use. */
export function schemaProblems(schema: Schema, value: unknown, name: string): string[] {
  const target = dereference(schema);
  const validate = validators.get(target) ?? ajv.compile(toJsonSchema(target) as object);
  validators.set(target, validate);
  if (validate(value)) return [];
  return (validate.errors ?? []).map((error) => `${name}${error.instancePath} ${error.message}`);
}

/** Inlines references and spells out `nullable`, which ajv takes only beside a `type`. */
function toJsonSchema(node: unknown): unknown {
  if (Array.isArray(node)) return node.map(toJsonSchema);
  if (typeof node !== "object" || node === null) return node;
  const { nullable, ...keywords } = dereference(node as Record<string, unknown>);
  const schema = Object.fromEntries(Object.entries(keywords).map(([key, value]) => [key, toJsonSchema(value)]));
  return nullable === true ? { if: { type: "null" }, else: schema } : schema;
}
