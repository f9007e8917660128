import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { Ajv2020 } from "ajv/dist/2020.js";
import { z } from "zod";
import { listen } from "../../lib/sockets.ts";

export const modelName = "scripted-1";
export const modelKey = "key-of-the-scripted-model-7Qx2";

const name = z.string().regex(/^[\w-]{1,64}$/);
const toolCall = z.strictObject({
  id: z.string().min(1),
  type: z.literal("function"),
  function: z.strictObject({ name, arguments: z.string() }),
});
const schema = z.looseObject({ type: z.literal("object") });

/** The part of OpenAI's chat completions that Trialrun may use. Anything else is refused, as the real API would. */
const requestSchema = z.strictObject({
  model: z.literal(modelName),
  max_completion_tokens: z.int().min(1).optional(),
  max_tokens: z.int().min(1).optional(),
  messages: z
    .array(
      z.discriminatedUnion("role", [
        z.strictObject({ role: z.enum(["system", "user"]), content: z.string() }),
        z.strictObject({
          role: z.literal("assistant"),
          content: z.string(),
          tool_calls: z.array(toolCall).min(1).optional(),
        }),
        z.strictObject({ role: z.literal("tool"), tool_call_id: z.string(), content: z.string() }),
      ]),
    )
    .min(2),
  tools: z
    .array(
      z.strictObject({
        type: z.literal("function"),
        function: z.strictObject({ name, description: z.string().max(1024), parameters: schema }),
      }),
    )
    .min(1)
    .optional(),
  response_format: z
    .strictObject({ type: z.literal("json_schema"), json_schema: z.strictObject({ name, schema }) })
    .optional(),
});

const ajv = new Ajv2020({ strict: false });

/** An agent is known by the tool that ends its task. */
const endings = { reader: "report", investigator: "conclude", fixer: "give_up", setup: "finish" };
const lastWords = { reader: { suspicions: [] }, investigator: { result: "cannot tell" }, fixer: {}, setup: {} };

/** A turn that is sent as it is: a `message`, or a `status` and a `body`, or with `hang` nothing at all. */
export const raw = (reply) => ({ raw: reply });

function faultOf(body) {
  const { error } = requestSchema.safeParse(body);
  if (error) return z.prettifyError(error);
  const asked = body.messages.flatMap(({ tool_calls = [] }) => tool_calls.map(({ id }) => id));
  const answered = body.messages.flatMap(({ tool_call_id }) => tool_call_id ?? []);
  if (asked.join() !== answered.join()) return "Each tool call needs one tool message.";
  const wrong = body.tools?.find((tool) => !ajv.validateSchema(tool.function.parameters));
  return wrong && `The parameters of ${wrong.function.name} are no JSON Schema.`;
}

function toolsOf({ tools, response_format }) {
  if (tools) return new Map(tools.map((tool) => [tool.function.name, tool.function.parameters]));
  const choices = response_format.json_schema.schema.properties.call.anyOf;
  return new Map(choices.map(({ properties }) => [properties.tool.enum[0], properties.arguments]));
}

/**
 * A strict stand-in for a model's server. `scripts` has the turns of each agent, or a function from its opening message
 * to them. A turn is `{ tool: arguments }`, `raw(...)`, or a function from the request to either. Past its turns, an
 * agent ends with nothing.
 */
export async function startModel(scripts, { host = "127.0.0.1" } = {}) {
  const requests = [];
  /** Requests that the real API would refuse, and turns that do not fit the tools on offer. */
  const faults = [];

  function answer(body) {
    const tools = toolsOf(body);
    const agent = Object.keys(endings).find((one) => tools.has(endings[one]));
    const opening = body.messages[1].content;
    const number = body.messages.filter(({ role }) => role === "assistant").length;
    requests.push({
      agent,
      opening,
      body,
      tools: [...tools.keys()],
      result: number > 0 ? body.messages.at(-1).content : undefined,
    });
    const script = scripts[agent] ?? [];
    const planned = (typeof script === "function" ? script(opening) : script)[number];
    const turn = (typeof planned === "function" ? planned(body) : planned) ?? { [endings[agent]]: lastWords[agent] };
    if (turn.raw) return turn.raw;
    const [[tool, input]] = Object.entries(turn);
    if (!tools.has(tool) || !ajv.validate(tools.get(tool), input))
      faults.push(`${tool} does not take ${JSON.stringify(input)}`);
    if (!body.tools) return { message: { content: JSON.stringify({ call: { tool, arguments: input } }) } };
    const call = {
      id: `call_${requests.length}`,
      type: "function",
      function: { name: tool, arguments: JSON.stringify(input) },
    };
    return { message: { content: null, tool_calls: [call] } };
  }

  const server = createServer(async (request, response) => {
    const send = (status, value) =>
      response
        .writeHead(status, { "content-type": "application/json", "retry-after-ms": "1" })
        .end(JSON.stringify(value));
    const refuse = (status, message) => {
      faults.push(message);
      send(status, { error: { message } });
    };
    const sent = await text(request);
    if (`${request.method} ${request.url}` !== "POST /v1/chat/completions")
      return refuse(404, `No ${request.url} here.`);
    if (request.headers.authorization !== `Bearer ${modelKey}`) return refuse(401, "Incorrect API key provided.");
    const fault = faultOf(JSON.parse(sent));
    if (fault) return refuse(400, fault);
    const { message, status = 200, body, hang } = answer(JSON.parse(sent));
    if (hang) return undefined;
    const choice = {
      index: 0,
      finish_reason: message?.tool_calls ? "tool_calls" : "stop",
      message: { role: "assistant", ...message },
    };
    const usage = { prompt_tokens: Math.ceil(sent.length / 4), completion_tokens: 20 };
    return send(status, body ?? { object: "chat.completion", model: modelName, choices: [choice], usage });
  });
  const { port, close } = await listen(server, { host, port: 0 });
  const baseUrl = `http://${host}:${port}/v1`;
  return {
    baseUrl,
    env: { TRIALRUN_MODEL: modelName, OPENAI_BASE_URL: baseUrl, OPENAI_API_KEY: modelKey },
    requests,
    faults,
    /** What an agent's tools answered, in order. */
    resultsOf: (agent) => requests.flatMap((one) => (one.agent === agent && one.result) || []),
    close,
  };
}
