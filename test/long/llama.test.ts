import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { Redactor } from "../../lib/redact.ts";
import { modelFromEnvironment } from "../../runner/agents/model/access.ts";
import { Budget } from "../../runner/agents/model/budget.ts";
import { ContextOverflow, Model } from "../../runner/agents/model/model.ts";
import { tool } from "../../runner/agents/model/tool.ts";
import { conclude, perform, runWithModel, suspecting } from "../support/agents.ts";
import { smallModel } from "../support/llama/install.ts";
import { startLlama } from "../support/llama/server.ts";
import { startTap } from "../support/llama/tap.ts";
import { raw } from "../support/model.ts";
import { configWith, createProject, serverSource } from "../support/project.ts";

let llama;
beforeAll(async () => {
  llama = await startLlama();
});
afterAll(() => llama?.close());

async function tapLlama(adapt) {
  const { baseUrl, exchanges, close } = await startTap(llama.ask, adapt);
  onTestFinished(close);
  return { exchanges, env: { TRIALRUN_MODEL: smallModel, OPENAI_BASE_URL: baseUrl, OPENAI_API_KEY: "" } };
}

function createShop(sum, agents = {}) {
  const total = (body) => `exports.total = (prices) => ${body};\n`;
  return createProject(
    {
      "total.js": total("prices.reduce((a, b) => a + b, 0)"),
      "server.js": serverSource({ "GET /": 'html("<p>Total: " + require("./total.js").total([]));' }),
      "trialrun.yaml": configWith([{ request: "GET /" }], { agents, timeouts: { agents: "20m" } }),
    },
    { "total.js": total(sum) },
  );
}

/** A small model seldom gets far, so a script leads each agent to a tool's result, in both dialects. */
async function requestsOfEveryAgent() {
  const lapsing = (turn) => (body) => (body.tools ? raw({ message: { content: "Well." } }) : turn);
  const read = { read: { path: "." } };
  const scripts = {
    reader: [read, lapsing(...suspecting("The total is wrong"))],
    investigator: [perform({ request: "GET /missing" }), lapsing(conclude("held"))],
    fixer: [read, lapsing({ give_up: {} })],
    setup: [read, lapsing({ finish: {} })],
  };
  const broken = await createShop("prices.reduce((a, b) => a + b)");
  const unstartable = await createProject(
    { "package.json": { scripts: { start: "node app.js" } }, "app.js": serverSource({}, 'throw new Error("No key");') },
    { "app.js": serverSource({}, 'throw new Error("No licence");') },
  );
  const runs = [await runWithModel(broken.dir, scripts), await runWithModel(unstartable.dir, scripts)];
  return runs.flatMap(({ model }) => model.requests).filter(({ result }) => result);
}

test("the server accepts every agent's requests, and makes grammars of their tools", async () => {
  const requests = await requestsOfEveryAgent();
  expect(requests.map(({ agent, body }) => `${agent} ${body.tools ? "functions" : "json"}`)).toEqual(
    ["reader", "investigator", "fixer", "setup"].flatMap((agent) => [`${agent} functions`, `${agent} json`]),
  );

  for (const { agent, body } of requests) {
    const { status, reply } = await llama.ask({ ...body, max_completion_tokens: 12 });
    expect(status, `${agent}: ${reply.error?.message}`).toBe(200);
    expect(reply.usage.completion_tokens).toBeLessThanOrEqual(12);
    if (!body.tools) expect(reply.choices[0].message.content).toMatch(/^\s*{\s*"call"\s*:/);
  }

  // Acceptance means something only if the server reads the tools.
  const parameters = { type: "object", properties: { path: { $ref: "#/nowhere" } }, required: ["path"] };
  const tools = [{ type: "function", function: { name: "read", parameters } }];
  const unsound = await llama.ask({ ...requests[0].body, tools, max_completion_tokens: 1 });
  expect(unsound.reply.error.message).toContain("nowhere");
});

test("the server's own function calls, and its word for a full context, are understood", async () => {
  const { env, exchanges } = await tapLlama((request) => ({ ...request, temperature: 0, max_completion_tokens: 60 }));
  const model = new Model(modelFromEnvironment(env), new Redactor());
  const budget = new Budget({ tokens: Infinity, steps: 0, ms: Infinity }, new AbortController().signal);
  const tools = [tool("read", "Shows a file.", z.strictObject({ path: z.string() }), () => "")];
  const turns = ["a", "b", "c"].map((id) => ({ calls: [{ id, name: "read", input: { path: id }, result: "Next." }] }));
  const transcript = { instructions: "Only call tools.", opening: "Read every file.", tools, turns };

  const { calls } = await model.next(transcript, budget);

  expect(exchanges).toMatchObject([{ reply: { choices: [{ finish_reason: "tool_calls" }] } }]);
  expect(calls[0]).toMatchObject({ name: "read", input: { path: expect.any(String) } });
  await expect(model.next({ ...transcript, opening: "word ".repeat(10_000) }, budget)).rejects.toThrow(ContextOverflow);
});

/** Has the real model review a refactor, and checks that it was heard and that nothing came of it. */
async function expectNoFinding({ steer = (request) => request, tokens = undefined }) {
  // In prose, the model rambles until its context is full.
  const cutShort = (request) => ({ ...request, max_completion_tokens: request.tools ? 50 : 150 });
  const { env, exchanges } = await tapLlama((request) => steer(cutShort(request)));
  const project = await createShop("prices.reduce((sum, price) => sum + price, 0)", { tokens });

  const { report, exitCode } = await project.run([], { env });

  expect(exchanges.flatMap(({ reply }) => reply.error ?? [])).toEqual([]);
  const counted = (field) => exchanges.reduce((sum, { reply }) => sum + reply.usage[field], 0);
  expect(counted("completion_tokens")).toBeGreaterThan(0);
  expect(report.agents.usage).toMatchObject({
    calls: exchanges.length,
    inputTokens: counted("prompt_tokens"),
    outputTokens: counted("completion_tokens"),
  });
  expect({ exitCode, verdict: report.verdict, findings: report.findings }).toEqual({
    exitCode: 0,
    verdict: "Passed",
    findings: [],
  });
  return report.agents;
}

test("left to itself, a poor model yields no finding on a harmless change", () => expectNoFinding({ tokens: 8000 }));

test("made to accuse a harmless change, it yields no finding either", async () => {
  const { investigations, problems } = await expectNoFinding({ steer: accusing });

  expect(problems).toEqual([]);
  expect(investigations).toMatchObject([
    {
      outcome: "open",
      steps: [{ visit: "/" }, { expect: { text: expect.any(String) } }],
      detail: expect.stringContaining("Base does not meet the model's expectation either"),
    },
  ]);
});

/** Narrows the grammar: the model must raise a suspicion, open the page, expect some text and call it broken. */
function accusing(request) {
  if (request.tools) return request;
  const object = (properties) => ({ properties, required: Object.keys(properties), additionalProperties: false });
  const call = (name, input) => object({ call: object({ tool: { const: name }, arguments: object(input) }) });
  const one = (properties) => ({ type: "array", items: object(properties), minItems: 1, maxItems: 1 });
  const words = { type: "string", pattern: "^[A-Za-z][a-z ]{15,40}$" };
  const { json_schema: format } = request.response_format;
  const turns = JSON.stringify(format).includes('"conclude"')
    ? [
        call("perform", { steps: one({ visit: { const: "/" } }) }),
        call("perform", { steps: one({ expect: object({ text: words }) }) }),
        call("conclude", { result: { const: "broken" }, title: words }),
      ]
    : [call("report", { suspicions: one({ what: words }) })];
  format.schema = turns[request.messages.filter(({ role }) => role === "assistant").length];
  return request;
}
