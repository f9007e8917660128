import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import OpenAI from "openai";
import { expect, onTestFinished, test, vi } from "vitest";
import { runApiRoutes } from "../../crds/run-api.ts";
import type { ModelSettings } from "../settings.ts";
import type { Grant } from "../store/attempt-files.ts";
import { someModel } from "../test-support.ts";
import { createRunApi } from "./run-api.ts";
import { type Reply, someRunApi, someUpstream } from "./test-support.ts";

const key = "key-0f3a9c1d7b5e42a8c6d0";
const path = `${runApiRoutes.model}/chat/completions`;
const messages = [{ role: "user" as const, content: "Hello" }];

const completion = (content = "Hi", usage: object = { prompt_tokens: 40, completion_tokens: 20 }): Reply => ({
  body: { choices: [{ index: 0, finish_reason: "stop", message: { role: "assistant", content } }], usage },
});

async function setUp(
  reply: () => Reply | Promise<Reply> = completion,
  model: Partial<ModelSettings> = {},
  grant: Partial<Grant> = {},
) {
  const dir = await mkdtemp(join(tmpdir(), "trialrun-key-"));
  onTestFinished(() => rm(dir, { recursive: true }));
  const keyFile = join(dir, "key");
  await writeFile(keyFile, `${key}\r\n`);
  const upstream = await someUpstream(() => reply());
  const settings = { model: someModel({ baseUrl: `${upstream.url}/v1/`, keyFile, ...model }) };
  const api = await someRunApi(settings, { ownCommits: true, ...grant });
  const token = await api.signer.runApiToken({ ...api.id, role: "runner", run: "team/store" });
  const ask = (request: object = {}) => api.runner("POST", path, { messages, ...request });
  return { ...api, upstream, keyFile, token, ask };
}

test("the SDK's call reaches the server with the administrator's key, model and limit on the reply", async () => {
  const { app, token, upstream, runner, logged } = await setUp(completion, {
    tokenLimitField: "max_tokens",
    maxReplyTokens: 500,
  });
  const client = new OpenAI({
    baseURL: `http://operator${runApiRoutes.model}`,
    apiKey: token,
    fetch: async (url, init) => app.request(url, init),
  });
  const request = {
    messages,
    tools: [{ type: "function" as const, function: { name: "read", parameters: { type: "object" } } }],
    tool_choice: "required" as const,
    response_format: { type: "json_schema" as const, json_schema: { name: "plan", schema: { type: "object" } } },
  };
  const reply = await client.chat.completions.create({ ...request, model: "dearer", max_completion_tokens: 9000 });

  expect(reply.choices[0]?.message.content).toBe("Hi");
  expect(upstream.calls).toMatchObject([{ url: "/v1/chat/completions", headers: { authorization: `Bearer ${key}` } }]);
  expect(upstream.calls[0]?.body).toEqual({ ...request, model: "the-model", max_tokens: 500 });
  expect(JSON.stringify(upstream.calls)).not.toContain(token);
  expect((await (await runner("GET", runApiRoutes.plan)).json()).model).toEqual({
    name: "the-model",
    tokenLimitField: "max_tokens",
    maxTokens: 1_000_000,
  });
  expect(logged).toMatchObject([{ run: "team/store", status: 200, inputTokens: 40, outputTokens: 20 }]);
});

test("every call is in the audit log, a refused one and one that the ledger fails on too, and no prompt is", async () => {
  const { ask, audit, store, id } = await setUp(async () => {
    if (audit.entries.length === 2) await store.blobs.put(`runs/${id.uid}/1/model-tokens.json`, "damaged");
    return completion("The reply");
  });
  const statuses = [];
  for (const request of [{}, { stream: true }, {}]) statuses.push((await ask(request)).status);
  expect(statuses).toEqual([200, 400, 500]);
  const made = {
    model: "the-model",
    status: 200,
    inputTokens: 40,
    outputTokens: 20,
    estimated: false,
    ms: expect.any(Number),
  };
  expect(audit.entries.map(({ details }) => details)).toEqual([
    made,
    expect.objectContaining({ status: 400, code: "invalid_request", inputTokens: 0 }),
    made,
  ]);
  expect(audit.entries[0]).toMatchObject({ action: "model-call", run: "team/store", attempt: 1 });
});

test("a rotated key is used at once, and a server that needs none is sent none", async () => {
  const { ask, keyFile, upstream } = await setUp();
  await writeFile(keyFile, "the-next-key");
  await ask();
  const keyless = await setUp(completion, { keyFile: undefined });
  await keyless.ask();
  expect([...upstream.calls, ...keyless.upstream.calls].map(({ headers }) => headers.authorization)).toEqual([
    "Bearer the-next-key",
    undefined,
  ]);
});

test.for<[string, object]>([
  ["Streaming", { stream: true }],
  ["one choice", { n: 8 }],
  ["function tools", { tools: [{ type: "web_search" }] }],
  ["web_search_options", { web_search_options: {} }],
  ["store", { store: true }],
  [
    "Only text",
    { messages: [{ role: "user", content: [{ type: "image_url", image_url: { url: "http://a.example" } }] }] },
  ],
  ["messages", { messages: [] }],
])("what is no plain completion is refused, naming the cause: %s", async ([cause, request]) => {
  const { ask, upstream } = await setUp();
  const reply = await ask(request);
  expect([reply.status, await reply.json()]).toMatchObject([
    400,
    { error: { message: expect.stringContaining(cause) } },
  ]);
  expect(upstream.calls).toEqual([]);
});

test("no other route, no body but JSON and no huge body is relayed", async () => {
  const { ask, runner, upstream } = await setUp();
  const replies = [
    await runner("POST", `${runApiRoutes.model}/responses`, {}),
    await runner("GET", `${runApiRoutes.model}/models`),
    await runner("POST", path, "{"),
    await ask({ messages: [{ role: "user", content: "x".repeat(2 ** 21) }] }),
  ];
  expect(replies.map(({ status }) => status)).toEqual([404, 404, 400, 413]);
  expect(upstream.calls).toEqual([]);
});

test.for<[string, Partial<ModelSettings>, Partial<Grant>]>([
  ["model.forks", {}, { ownCommits: false }],
  ["model.repositories", { repositories: ["https://git.example/acme/other"], forks: true }, {}],
])("%s withholds the model", async ([value, model, grant]) => {
  const { ask, runner } = await setUp(completion, model, grant);
  const reply = await ask();
  expect([reply.status, await reply.json()]).toMatchObject([403, { message: expect.stringContaining(value) }]);
  expect(await (await runner("GET", runApiRoutes.plan)).json()).not.toHaveProperty("model");
});

test("model.forks serves a fork", async () => {
  const { ask } = await setUp(completion, { forks: true }, { ownCommits: false });
  expect((await ask()).status).toBe(200);
});

test("the budget holds against parallel calls and a restart, and each attempt has its own", async () => {
  const api = await setUp(completion, { maxTokens: 100 });
  const replies = await Promise.all(Array.from({ length: 6 }, () => api.ask()));
  expect(replies.map(({ status }) => status).sort()).toEqual([200, 200, 402, 402, 402, 402]);
  expect(await api.files.modelTokens.read()).toBe(120);

  const call = {
    method: "POST",
    headers: { authorization: `Bearer ${api.token}` },
    body: JSON.stringify({ messages }),
  };
  const refused = await createRunApi(api).request(path, call);
  expect([refused.status, await refused.json()]).toMatchObject([402, { error: { code: "budget_spent" } }]);
  expect((await (await api.openRun("another")).runner("POST", path, { messages })).status).toBe(200);
});

test.for([{}, { prompt_tokens: 0, completion_tokens: -5 }])("a reply with the usage %j is not free", async (usage) => {
  const { ask, files } = await setUp(() => completion("x".repeat(3000), usage));
  await ask();
  expect(await files.modelTokens.read()).toSatisfy((used: number) => used > 1000 && used < 1200);
});

test.for<[string, Reply, number, string]>([
  ["a rate limit", { status: 429, body: { error: { message: `Slow down, ${key}` } } }, 429, "Slow down, [redacted]"],
  [
    "a refused key",
    { status: 401, body: { error: { message: `Wrong key ${key.slice(0, 7)}` } } },
    401,
    "model.keySecret",
  ],
  ["a masked key", { status: 403, body: { error: `Not for ${key.slice(0, 7)}****c6d0` } }, 403, "Not for [redacted]"],
  ["a proxy's page", { status: 503, body: `<h1>Down</h1> Bearer ${key}` }, 503, "<h1>Down</h1>"],
  ["a page that is no completion", { body: "<h1>Welcome</h1>" }, 502, "model.baseUrl"],
  ["a redirect", { status: 307, headers: { location: "/elsewhere" }, body: "" }, 502, "answered 307"],
])("%s is passed on without the key, and costs nothing", async ([, reply, status, said]) => {
  const headers = { ...reply.headers, "retry-after": "7", "x-key": key };
  const { ask, files, upstream, logged } = await setUp(() => ({ ...reply, headers }));
  const answer = await ask();
  const body = await answer.json();
  expect([answer.status, body.error.message]).toEqual([status, expect.stringContaining(said)]);
  expect(answer.headers.get("retry-after")).toBe(status === 502 ? null : "7");
  expect(JSON.stringify([body, [...answer.headers], logged])).not.toContain(key.slice(0, 7));
  expect([upstream.calls.length, await files.modelTokens.read()]).toEqual([1, 0]);
});

test("a completion that holds the key loses it", async () => {
  const { ask } = await setUp(() => completion(`It is ${key}`));
  expect((await (await ask()).json()).choices[0].message.content).toBe("It is [redacted]");
});

test("a server that is down, silent or endless gives an error that says which", async () => {
  const down = await setUp();
  await down.upstream.close();
  const silent = await setUp(() => new Promise(() => {}), { timeout: "50ms" });
  const endless = await setUp(() => completion("x".repeat(5 * 2 ** 20)));
  const codes = [down, silent, endless].map(async ({ ask }) => (await (await ask()).json()).error.code);
  expect(await Promise.all(codes)).toEqual(["unreachable", "timeout", "bad_reply"]);
});

test("a call that the runner gives up is ended, and charged in full", async () => {
  const { app, token, upstream, files } = await setUp(() => new Promise(() => {}), { maxReplyTokens: 500 });
  const leaving = new AbortController();
  const call = { method: "POST", headers: { authorization: `Bearer ${token}` }, body: JSON.stringify({ messages }) };
  const reply = app.request(path, { ...call, signal: leaving.signal });
  await vi.waitUntil(() => upstream.calls.length > 0, 60_000);
  leaving.abort();
  expect((await reply).status).toBe(499);
  expect(await files.modelTokens.read()).toBeGreaterThan(500);
});
