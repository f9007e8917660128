import { z } from "zod";
import { isMap, lenientRead } from "../../../crds/lenient-read.ts";
import { formatProblems } from "../../../crds/yaml-file.ts";

/** A call that cannot be carried out as it is. The model is told why, and may try again. */
export class Misuse extends Error {}

/** Text goes back to the model. `done` ends the conversation. */
export type ToolResult<T> = string | { done: T };

export interface Tool<T = never> {
  name: string;
  description: string;
  parameters: Record<string, unknown>;
  use(input: unknown): Promise<ToolResult<T>>;
}

/** Servers that turn a schema into a grammar trip over these. Zod still checks them. */
const unportable = ["$schema", "pattern", "format", "propertyNames", "maxLength", "maximum", "minimum"];

const longestTellingPattern = 80;

function makePortable(schema: z.core.JSONSchema.JSONSchema): void {
  const { pattern, description } = schema;
  // Without it, a model learns the form of a value only from a refusal.
  if (pattern && pattern.length <= longestTellingPattern)
    schema.description = `${description ? `${description}. ` : ""}Matches ${pattern}`;
  for (const keyword of unportable) delete schema[keyword];
}

export function tool<Input, T = never>(
  name: string,
  description: string,
  schema: z.ZodType<Input>,
  use: (input: Input) => ToolResult<T> | Promise<ToolResult<T>>,
): Tool<T> {
  const parameters = z.toJSONSchema(schema, { io: "input", override: ({ jsonSchema }) => makePortable(jsonSchema) });
  makePortable(parameters);
  return {
    name,
    description,
    parameters,
    use: async (input) => {
      if (!isMap(input)) throw new Misuse("The arguments must be a JSON object.");
      const { value, issues } = lenientRead(schema, input);
      if (issues.length === 0) return use(value as Input);
      throw new Misuse(formatProblems(issues.slice(0, 5).map((issue) => ({ ...issue, origin: name }))));
    },
  };
}
