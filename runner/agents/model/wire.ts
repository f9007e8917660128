import type { ChatCompletionCreateParamsNonStreaming as Request } from "openai/resources/chat/completions";
import { z } from "zod";
import { parseJson } from "../../../lib/json.ts";
import { signatureOf } from "./signature.ts";
import type { Tool } from "./tool.ts";

export interface Call {
  id: string;
  name: string;
  /** Not yet validated. Absent when it is no JSON. */
  input: unknown;
  /** What some servers attach to a call, and want back. */
  extras?: object;
}

export interface Turn {
  calls: (Call & { result: string })[];
  /** The model's reasoning, which some servers want back. */
  extras?: object;
}

export interface Transcript {
  instructions: string;
  opening: string;
  tools: Tool<unknown>[];
  turns: Turn[];
}

/** `functions` is the API's own way to call a tool. `json` serves a server or a model that lacks it. */
export type Dialect = "functions" | "json";

type Body = Pick<Request, "messages" | "tools" | "response_format">;

const argumentsOf = ({ input }: Call) => (typeof input === "object" && input !== null ? input : {});

function withFunctions({ instructions, opening, tools, turns }: Transcript): Body {
  const messagesOf = ({ calls, extras }: Turn): Request["messages"] => [
    {
      ...extras,
      role: "assistant",
      content: "",
      tool_calls: calls.map((call) => ({
        ...call.extras,
        id: call.id,
        type: "function",
        function: { name: call.name, arguments: JSON.stringify(argumentsOf(call)) },
      })),
    },
    ...calls.map(({ id, result }) => ({ role: "tool" as const, tool_call_id: id, content: result })),
  ];
  return {
    messages: [
      { role: "system", content: instructions },
      { role: "user", content: opening },
      ...turns.flatMap(messagesOf),
    ],
    tools: tools.map(({ name, description, parameters }) => ({
      type: "function",
      function: { name, description, parameters },
    })),
  };
}

function withJson({ instructions, opening, tools, turns }: Transcript): Body {
  const object = (properties: object) => ({
    type: "object",
    properties,
    required: Object.keys(properties),
    additionalProperties: false,
  });
  const choices = tools.map(({ name, parameters }) => object({ tool: { enum: [name] }, arguments: parameters }));
  // A server that holds the reply to a schema may not show the schema to the model.
  const manual = [
    instructions,
    'Reply with one JSON object and nothing else: {"call": {"tool": NAME, "arguments": {...}}}. The tools:',
    ...tools.map(({ name, description, parameters }) => `${name}: ${description}\n${signatureOf(parameters)}`),
  ];
  const past = turns
    .flatMap(({ calls }) => calls)
    .flatMap((call): Request["messages"] => [
      { role: "assistant", content: JSON.stringify({ call: { tool: call.name, arguments: argumentsOf(call) } }) },
      { role: "user", content: call.result },
    ]);
  return {
    messages: [{ role: "system", content: manual.join("\n\n") }, { role: "user", content: opening }, ...past],
    response_format: {
      type: "json_schema",
      json_schema: { name: "call", schema: object({ call: { anyOf: choices } }) },
    },
  };
}

export const bodyOf = (transcript: Transcript, dialect: Dialect): Body =>
  dialect === "functions" ? withFunctions(transcript) : withJson(transcript);

const messageSchema = z.object({
  content: z.string().nullish(),
  refusal: z.string().nullish(),
  reasoning_content: z.string().nullish(),
  tool_calls: z
    .array(
      z.object({
        id: z.string().nullish(),
        function: z.object({ name: z.string(), arguments: z.unknown() }),
        extra_content: z.unknown().optional(),
      }),
    )
    .nullish(),
});

const choiceSchema = z.object({ message: messageSchema, finish_reason: z.string().nullish() });
const tokens = z.int().min(0);

export const completionSchema = z.object({
  choices: z.tuple([choiceSchema], z.unknown()),
  usage: z.object({ prompt_tokens: tokens, completion_tokens: tokens }).optional().catch(undefined),
});

const writtenCallSchema = z.object({ call: z.object({ tool: z.string(), arguments: z.unknown().default({}) }) });
const maxCalls = 8;

/** `turn` makes up the ids that a server leaves out. The strictest servers want nine letters and digits. */
export function callsIn({ tool_calls: made, content }: z.infer<typeof messageSchema>, turn: number): Call[] {
  const idOf = (index: number) => `call${String(turn * maxCalls + index).padStart(5, "0")}`;
  if (made?.length) {
    return made.slice(0, maxCalls).map(({ id, function: { name, arguments: input }, extra_content }, index) => ({
      id: id || idOf(index),
      name,
      input: typeof input === "string" ? parseJson(input || "{}") : input,
      extras: { extra_content },
    }));
  }
  const text = content ?? "";
  const written = writtenCallSchema.safeParse(parseJson(text.slice(text.indexOf("{"), text.lastIndexOf("}") + 1))).data;
  return written ? [{ id: idOf(0), name: written.call.tool, input: written.call.arguments }] : [];
}
