import { createServer } from "node:http";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { listen } from "../../../lib/sockets.ts";
import { model } from "./model.ts";
import { node } from "./programs.ts";
import { roomIn } from "./temporary-folder.ts";

afterEach(() => vi.unstubAllEnvs());

test("Node must be as new as package.json says", () => {
  expect(["20.18.3", "20.19.0", "25.0.0-nightly1"].map((version) => node(version).status)).toEqual([
    "failure",
    "ok",
    "ok",
  ]);
});

test("little room is a warning, and almost none a failure", () => {
  expect([0.1, 1, 3].map((size) => roomIn("/tmp", size * 2 ** 30).status)).toEqual(["failure", "warning", "ok"]);
});

const key = "key-that-is-never-shown";
const check = () => model(new AbortController().signal);

async function serveModels(name: string, status: number, body: object) {
  const requests: string[] = [];
  const { port, close } = await listen(
    createServer(({ method, url, headers }, response) => {
      requests.push(`${method} ${url} ${headers.authorization}`);
      response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
    }),
    { host: "127.0.0.1", port: 0 },
  );
  onTestFinished(close);
  vi.stubEnv("TRIALRUN_MODEL", name);
  vi.stubEnv("OPENAI_BASE_URL", `http://127.0.0.1:${port}/v1`);
  vi.stubEnv("OPENAI_API_KEY", key);
  return { requests, close };
}

test.for([
  [200, { data: [{ id: "small" }] }, "ok"],
  [200, { data: [{ id: "large" }] }, "warning"],
  [200, { hello: key }, "undecided"],
  [401, { error: { message: `Wrong key ${key}` } }, "failure"],
  [404, { error: { message: key } }, "undecided"],
] as const)("a model's server that answers %i %j gives %s", async ([status, body, expected]) => {
  const { requests } = await serveModels("small", status, body);
  const outcome = await check();
  expect(outcome.status).toBe(expected);
  expect(JSON.stringify(outcome)).not.toContain(key);
  expect(requests).toEqual([`GET /v1/models Bearer ${key}`]);
});

test("a model's server that is down is a failure", async () => {
  await (await serveModels("small", 200, {})).close();
  expect(await check()).toMatchObject({ status: "failure", seen: expect.stringContaining("does not answer") });
});

test("with a key and an address but no model named, nothing is called", async () => {
  const { requests } = await serveModels("", 200, {});
  expect((await check()).status).toBe("ok");
  expect(requests).toEqual([]);
});
