import type { z } from "zod";

type Schema = z.core.JSONSchema.JSONSchema;

/** A JSON Schema in the notation of TypeScript, with each description once. It takes far fewer tokens. */
export function signatureOf(root: Schema): string {
  const told = new Set<string>();

  function write(schema: unknown): string {
    const { description = "", ...rest } = schema as Schema;
    const comment = description && !told.has(description) ? ` /* ${description} */` : "";
    told.add(description);
    return typeOf(rest) + comment;
  }

  function typeOf({ type, anyOf, items, properties, additionalProperties, required = [], ...rest }: Schema): string {
    const values = "const" in rest ? [rest.const] : rest.enum;
    if (values) return values.map((value) => JSON.stringify(value)).join(" | ");
    if (anyOf) return anyOf.map(write).join(" | ");
    if (items) return `Array<${write(items)}>`;
    if (!properties)
      return additionalProperties ? `Record<string, ${write(additionalProperties)}>` : String(type ?? "any");
    const fields = Object.entries(properties).map(
      ([name, field]) => `"${name}"${required.includes(name) ? "" : "?"}: ${write(field)}`,
    );
    return `{${fields.join(", ")}}`;
  }

  return write(root);
}
