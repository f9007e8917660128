import { z } from "zod";

type Node = z.core.JSONSchema.BaseSchema;

/** A JSON Schema that also passes the habits which `lenientRead` forgives, so that an editor does not mark them. */
export const editorSchema = (root: z.ZodType) =>
  z.toJSONSchema(root, {
    target: "draft-7",
    io: "input",
    override({ zodSchema, jsonSchema, path }) {
      if (jsonSchema.additionalProperties === false) jsonSchema.patternProperties = { "^x-": {} };
      if (zodSchema instanceof z.ZodString && !path.includes("propertyNames")) allowNumber(zodSchema, jsonSchema);
      // Only in maps such as env, since an editor offers true and false wherever they are allowed.
      if (zodSchema instanceof z.ZodRecord && zodSchema.valueType instanceof z.ZodString) {
        jsonSchema.additionalProperties = { anyOf: [jsonSchema.additionalProperties as Node, { type: "boolean" }] };
      }
    },
  });

/** Such as `PORT: 3000` and `explore: 0`. */
function allowNumber(text: z.ZodString, node: Node): void {
  const takes = (value: string) => text.safeParse(value).success;
  if (takes("1")) {
    Object.assign(node, { type: ["string", "number"] });
  } else if (takes("0")) {
    node.anyOf = [{ type: "string" }, { const: 0 }];
    delete node.type;
  }
}
