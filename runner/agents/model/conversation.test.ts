import { describe, expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { Redactor } from "../../../lib/redact.ts";
import { modelKey, raw, startModel } from "../../../test/support/model.ts";
import { modelFromEnvironment } from "./access.ts";
import { Budget, Setback } from "./budget.ts";
import { converse } from "./conversation.ts";
import { Model } from "./model.ts";
import { tool } from "./tool.ts";

const task = {
  instructions: "Count.",
  opening: "Begin.",
  tools: [tool("repeat", "Repeats.", z.strictObject({ times: z.int().max(30_000) }), ({ times }) => "x".repeat(times))],
  closing: tool("report", "Ends.", z.strictObject({ count: z.int() }), ({ count }) => ({ done: count })),
  maxTurns: 8,
};

const repeat = (times) => ({ repeat: { times } });
const report = { report: { count: 7 } };
const prose = raw({ message: { content: "It looks good to me." } });
const error = (status, message) => raw({ status, body: { error: { message } } });
const calling = (name, input) => raw({ message: { tool_calls: [{ id: "a", function: { name, arguments: input } }] } });

async function connect(turns, allowance = {}) {
  const server = await startModel({ reader: turns });
  const run = new AbortController();
  onTestFinished(async () => {
    await server.close();
    expect(server.faults).toEqual([]);
  });
  const model = new Model(modelFromEnvironment(server.env), new Redactor());
  const budget = new Budget({ tokens: 1_000_000, steps: 0, ms: Infinity, ...allowance }, run.signal);
  const talk = (more = {}) => converse(model, budget, { ...task, ...more });
  const dialects = () => server.requests.map(({ body }) => (body.tools ? "functions" : "json"));
  return { server, run, budget, talk, dialects };
}

async function setbackOf(work) {
  const thrown = await work.catch((reason) => reason);
  expect(thrown).toBeInstanceOf(Setback);
  return thrown.message;
}

describe("a model that works", () => {
  test("gets each tool's result, and is charged what its server counts", async () => {
    const { talk, server, budget } = await connect([repeat(3), report]);
    expect(await talk()).toBe(7);
    expect(server.resultsOf("reader")).toEqual(["xxx"]);
    expect(budget.usage).toMatchObject({ calls: 2, outputTokens: 40 });
  });

  test("is charged an estimate when its server counts nothing", async () => {
    const message = { content: '{"call": {"tool": "report", "arguments": {"count": 7}}}' };
    const { talk, budget } = await connect([raw({ body: { choices: [{ message }], usage: null } })]);
    expect(await talk()).toBe(7);
    expect(budget.usage.inputTokens).toBeGreaterThan(100);
    expect(budget.usage.outputTokens).toBeGreaterThan(10);
  });

  test("is never shown the key", async () => {
    const { talk, server } = await connect([report]);
    await talk({ opening: `The log says ${modelKey}.` });
    expect(server.requests[0].opening).toBe("The log says [redacted].");
  });

  test("is shown only the latest of long results", async () => {
    const { talk, server } = await connect([repeat(25_000), repeat(25_000), report]);
    await talk();
    const results = server.requests[2].body.messages.filter(({ role }) => role === "tool");
    expect(results.map(({ content }) => content)).toEqual(["[This result is no longer shown.]", "x".repeat(25_000)]);
  });

  test("is not asked once the tokens would run out", async () => {
    const { talk, server } = await connect([repeat(20_000), report], { tokens: 3000 });
    expect(await setbackOf(talk())).toContain("agents.tokens gives more");
    expect(server.requests).toHaveLength(1);
  });
});

describe("a model that talks nonsense", () => {
  test.each([
    ["merge", "{}", "There is no such tool. There are: repeat, report."],
    ["report", '{"count":', "must be a JSON object"],
    ["report", '{"count":"many"}', "count must be a number"],
    ["report", '{"count":1,"verdict":"Passed"}', "verdict is not a known key"],
    ["repeat", '{"times":99999}', "must be at most 30000"],
  ])("is told why %s(%s) is wrong, and may try again", async (name, input, why) => {
    const { talk, server } = await connect([calling(name, input), report]);
    expect(await talk()).toBe(7);
    expect(server.resultsOf("reader")).toEqual([expect.stringContaining(why)]);
  });

  test.each([prose, calling("merge", "{}")])("is given up on after three wasted turns", async (turn) => {
    const { talk, dialects } = await connect(Array(8).fill(turn));
    expect(await setbackOf(talk())).toBe("The model's replies could not be used.");
    expect(dialects().filter((dialect) => dialect === "functions")).toHaveLength(3);
  });

  test("is warned before its turns end, and on the last can only finish", async () => {
    const { talk, server } = await connect([repeat(1), calling("repeat", '{"times":1}')]);
    expect(await setbackOf(talk({ maxTurns: 2 }))).toBe("The model did not come to an end in 2 turns.");
    expect(server.requests[1]).toMatchObject({ tools: ["report"], result: expect.stringContaining("End with report") });
  });

  test("does not get the blame for a fault of a tool", async () => {
    const fault = new TypeError("ours");
    const { talk } = await connect([{ fail: {} }]);
    await expect(talk({ tools: [tool("fail", "Fails.", z.object({}), () => Promise.reject(fault))] })).rejects.toBe(
      fault,
    );
  });
});

describe("a server with its own manners", () => {
  const unless = (isFine, refusal, turn) => (body) => (isFine(body) ? turn : refusal);
  const noTools = ({ tools }) => !tools;

  test.each([
    ["refuses tools", error(400, "small does not support tools")],
    ["ignores tools", prose],
  ])("one that %s is spoken to in JSON from then on", async (_, refusal) => {
    const { talk, server, dialects } = await connect([repeat(2), report].map((turn) => unless(noTools, refusal, turn)));
    expect(await talk()).toBe(7);
    expect(dialects()).toEqual(["functions", "json", "json"]);
    expect(server.resultsOf("reader")).toEqual(["xx"]);
  });

  test("one lapse into prose does not end the use of functions", async () => {
    const { talk, dialects } = await connect([repeat(1), unless(noTools, prose, repeat(2)), report]);
    expect(await talk()).toBe(7);
    expect(dialects()).toEqual(["functions", "functions", "json", "functions"]);
  });

  test("one that holds no reply to a schema does not lose the conversation to a lapse", async () => {
    const replies = [prose, error(400, "This response_format type is unavailable now"), report];
    const { talk } = await connect([() => replies.shift()]);
    expect(await talk()).toBe(7);
  });

  test.each([
    ["Unknown field: max_completion_tokens", (body) => "max_tokens" in body],
    ["max_completion_tokens is too large: 16000", (body) => body.max_completion_tokens <= 4096],
  ])('one that says "%s" has to say it only once', async (message, isFine) => {
    const { talk, server } = await connect(
      [repeat(1), report].map((turn) => unless(isFine, error(400, message), turn)),
    );
    expect(await talk()).toBe(7);
    expect(server.requests).toHaveLength(3);
  });

  test("one with a small context is shown fewer results", async () => {
    const fits = (body) => JSON.stringify(body).length < 12_000;
    const full = error(400, "request (9000 tokens) exceeds the available context size (8192 tokens)");
    const turns = [repeat(6000), repeat(6000), repeat(20_000), report];
    const { talk, server } = await connect(turns.map((turn) => unless(fits, full, turn)));
    expect(await talk()).toBe(7);
    expect(server.requests.at(-1).result).toMatch(/^x{4000,}… \[\d+ more characters\]$/);
    expect(await setbackOf(talk({ opening: "y".repeat(12_000) }))).toContain("exceeds the available context size");
  });
});

describe("a server that fails", () => {
  test("cannot be reached when it is down", async () => {
    const { talk, server, budget } = await connect([]);
    await server.close();
    expect(await setbackOf(talk())).toMatch(/cannot be reached.*ECONNREFUSED/);
    expect(budget.usage).toMatchObject({ inputTokens: 0, outputTokens: 0 });
  });

  test("is tried again when it is busy", async () => {
    const replies = [error(429, "Slow down"), error(503, "Loading"), report];
    const { talk } = await connect([() => replies.shift()]);
    expect(await talk()).toBe(7);
  });

  test.each([
    ["401 Incorrect key", error(401, "Incorrect key")],
    ["404 No such model", error(404, "No such model")],
    ["429 No quota", error(429, "No quota")],
    ["does not answer with a chat completion", raw({ body: "<html>" })],
    ["does not answer with a chat completion", raw({ body: { choices: [] } })],
  ])("is left alone after: %s", async (said, turn) => {
    const { talk, server } = await connect([turn]);
    expect(await setbackOf(talk())).toContain(said);
    const asked = server.requests.length;
    expect(await setbackOf(talk())).toContain(said);
    expect(server.requests).toHaveLength(asked);
  });

  test.each([
    ["400 Not this one", error(400, "Not this\none")],
    ["The model refused: I cannot help.", raw({ message: { refusal: "I cannot help." } })],
    ["content filter", raw({ body: { choices: [{ message: {}, finish_reason: "content_filter" }] } })],
  ])("still serves other conversations after: %s", async (said, turn) => {
    const { talk } = await connect((opening) => [opening === task.opening ? turn : report]);
    expect(await setbackOf(talk())).toContain(said);
    expect(await talk({ opening: "Another." })).toBe(7);
  });

  test("is waited for only until the agents' time is up", async () => {
    const { talk } = await connect([raw({ hang: true })], { ms: 100 });
    expect(await setbackOf(talk())).toContain("timeouts.agents gives more");
  });

  test("does not hold up a run that is cancelled", async () => {
    const reason = new Error("superseded");
    const cancel = () => {
      run.abort(reason);
      return raw({ hang: true });
    };
    const { talk, run } = await connect([cancel]);
    await expect(talk()).rejects.toBe(reason);
  });
});
