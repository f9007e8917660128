/**
 * `helm upgrade --reuse-values` puts the last release's defaults in place of values.yaml, so newer keys are missing.
 * The published schema therefore requires no key that has a default, and the chart fills those in from a copy.
 */
import { valueAt } from "../../lib/json.ts";
import { fieldsOf, type Schema, type Value } from "./values.ts";

/** The default of each required key, by its dotted path. An optional one that is missing was removed on purpose. */
export const defaultsOf = ({ schema, default: given }: Value): Record<string, unknown> =>
  Object.fromEntries(requiredDefaults(schema, given, []));

export const publishedSchema = (value: Value): Schema => withoutRequired(described(value), value.default);

const requiredWithDefault = ({ required = [] }: Schema, given: unknown) =>
  required.filter((name) => valueAt(given, name) !== undefined);

function requiredDefaults(schema: Schema, given: unknown, path: string[]): [string, unknown][] {
  const names = requiredWithDefault(schema, given);
  if (names.length === 0) return [[path.join("."), given]];
  return names.flatMap((name) => requiredDefaults(fieldsOf(schema)[name] ?? {}, valueAt(given, name), [...path, name]));
}

function withoutRequired(schema: Schema, given: unknown): Schema {
  const filled = requiredWithDefault(schema, given);
  if (filled.length === 0) return schema;
  const required = schema.required?.filter((name) => !filled.includes(name));
  const fields = Object.entries(fieldsOf(schema)).map(([name, field]) => [
    name,
    filled.includes(name) ? withoutRequired(field, valueAt(given, name)) : field,
  ]);
  return { ...schema, properties: Object.fromEntries(fields), required: required?.length ? required : undefined };
}

function described({ schema, description, keys }: Value): Schema {
  const fields = Object.fromEntries(keys.map((key) => [key.path.at(-1), described(key)]));
  return {
    ...schema,
    ...(description && { description }),
    ...(keys.length > 0 && { properties: { ...schema.properties, ...fields } }),
  };
}
