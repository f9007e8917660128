import { z } from "zod";
import type { ModelSettings } from "../settings.ts";

const jsonSchema = z.record(z.string(), z.unknown());
const described = { name: z.string(), description: z.string().optional(), strict: z.boolean().nullish() };

/** A reply that is sent back has fields of its server's own. Those that hold a model's thoughts must return to it. */
const messageSchema = z.object({
  role: z.enum(["system", "developer", "user", "assistant", "tool"]),
  content: z
    .union([z.string(), z.array(z.object({ type: z.literal("text"), text: z.string() }))], "Only text is relayed")
    .nullish(),
  name: z.string().optional(),
  tool_call_id: z.string().optional(),
  tool_calls: z.array(z.looseObject({ type: z.literal("function").optional() })).nullish(),
  refusal: z.string().nullish(),
  reasoning: z.string().nullish(),
  reasoning_content: z.string().nullish(),
  reasoning_details: z.array(z.unknown()).nullish(),
});

/** A list of what is let through, since servers keep adding fields that fetch, store, run or bill something. */
export const chatRequestSchema = z.strictObject({
  model: z.string().optional(),
  messages: z.array(messageSchema).min(1),
  tools: z
    .array(
      z.strictObject({
        type: z.literal("function", "Only function tools are relayed"),
        function: z.strictObject({ ...described, parameters: jsonSchema.optional() }),
      }),
    )
    .optional(),
  tool_choice: z
    .union([
      z.enum(["none", "auto", "required"]),
      z.strictObject({ type: z.literal("function"), function: z.strictObject({ name: z.string() }) }),
    ])
    .optional(),
  parallel_tool_calls: z.boolean().optional(),
  response_format: z
    .discriminatedUnion("type", [
      z.strictObject({ type: z.enum(["text", "json_object"]) }),
      z.strictObject({
        type: z.literal("json_schema"),
        json_schema: z.strictObject({ ...described, schema: jsonSchema }),
      }),
    ])
    .optional(),
  max_completion_tokens: z.int().min(1).nullish(),
  max_tokens: z.int().min(1).nullish(),
  reasoning_effort: z.string().nullish(),
  temperature: z.number().nullish(),
  top_p: z.number().nullish(),
  seed: z.number().nullish(),
  stop: z.union([z.string(), z.array(z.string())]).nullish(),
  stream: z.literal(false, "Streaming is not relayed").nullish(),
  n: z.literal(1, "Only one choice is relayed").nullish(),
});

export interface ChatCall {
  body: string;
  replyTokens: number;
}

/** Whatever the request says, the model and the longest reply are the administrator's. */
export function chatCall(model: ModelSettings, request: z.infer<typeof chatRequestSchema>): ChatCall {
  const { max_completion_tokens, max_tokens, ...rest } = request;
  const replyTokens = Math.min(max_completion_tokens ?? max_tokens ?? model.maxReplyTokens, model.maxReplyTokens);
  return { body: JSON.stringify({ ...rest, model: model.name, [model.tokenLimitField]: replyTokens }), replyTokens };
}
