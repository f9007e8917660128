import { createServer } from "node:http";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { asText } from "../../../lib/json.ts";
import { listen } from "../../../lib/sockets.ts";
import { temporaryFolder } from "../../../test/support/project.ts";
import { RunApiClient } from "../../run-api-client.ts";
import { jaegerOf, otlpOf } from "../test-support.ts";
import { endpointFeed, isAddress } from "./endpoint.ts";
import { fileFeed } from "./files.ts";
import { relayedFeeds } from "./traces.ts";

type Replies = Record<string, [status: number, body: unknown]>;

/** Answers 404 to any other path. */
async function serve(replies: Replies) {
  const calls: { path: string; query: object; authorization?: string }[] = [];
  const server = createServer(({ url = "", headers: { authorization } }, response) => {
    const { pathname, searchParams } = new URL(url, "http://localhost");
    calls.push({ path: pathname, query: Object.fromEntries(searchParams), authorization });
    const [status, body] = replies[pathname] ?? [404, "404 page not found"];
    response.writeHead(status, { location: "/login" }).end(asText(body));
  });
  const { port, close } = await listen(server, { host: "127.0.0.1", port: 0 });
  onTestFinished(close);
  return { host: `127.0.0.1:${port}`, calls };
}

const spans = ["shop", "payroll"].map((service) => ({
  id: service,
  service,
  kind: "server",
  attributes: { "http.method": "GET", "http.target": `/${service}` },
}));

describe("an endpoint", () => {
  test("is asked for each service but Jaeger's own, with the token", async () => {
    const { host, calls } = await serve({
      "/api/services": [200, { data: ["jaeger-query", "shop"] }],
      "/api/traces": [200, jaegerOf(spans)],
    });
    expect((await endpointFeed(`http://${host}`, { token: "t0ken" }).read()).requests).toMatchObject([
      { target: "/shop" },
    ]);
    expect(calls[1]).toMatchObject({ query: { service: "shop", limit: "500" }, authorization: "Bearer t0ken" });
    expect(calls).toHaveLength(2);
  });

  test("may be a search in the UI, with a login that the label leaves out", async () => {
    const { host, calls } = await serve({ "/jaeger/api/traces": [200, jaegerOf(spans)] });
    const feed = endpointFeed(`http://ada:p%40ss@${host}/jaeger/search?service=payroll&lookback=2d&limit=20`, {});
    expect((await feed.read()).requests).toMatchObject([{ target: "/payroll" }]);
    expect(feed.label).toBe(`http://${host}/jaeger/search`);
    const [{ query, authorization }] = calls;
    expect([query.limit, query.end - query.start]).toEqual(["20", 48 * 3600 * 1e6]);
    expect(authorization).toBe(`Basic ${btoa("ada:p@ss")}`);
  });

  test("may have only the v3 API", async () => {
    const { host } = await serve({
      "/api/v3/services": [200, { services: ["shop"] }],
      "/api/v3/traces": [200, { result: otlpOf(spans) }],
    });
    expect((await endpointFeed(`http://${host}/`, {}).read()).requests).toMatchObject([{ target: "/shop" }]);
  });

  test.for<[string, Replies, string?]>([
    ["answered 401. Set TRIALRUN_TELEMETRY_TOKEN", { "/api/services": [401, ""] }],
    ["a redirect, which is not followed", { "/api/services": [302, ""] }],
    ["neither of Jaeger's query APIs", { "/api/services": [200, "<title>Wiki</title>"] }],
    ["more than 20 services", { "/api/services": [200, { data: [..."abcdefghijklmnopqrstu"] }] }],
    ["no trace of shpo", { "/api/traces": [200, { data: null }] }, "?service=shpo"],
    ["its limit must be a number", {}, "?limit=all"],
    ["its lookback must be", {}, "?lookback=yesterday"],
  ])("that cannot be read says why: %s", async ([cause, replies, query = ""]) => {
    const { host } = await serve(replies);
    await expect(endpointFeed(`http://${host}${query}`, {}).read()).rejects.toThrow(cause);
  });
});

describe("the operator's relay", () => {
  async function relayed(reply: Replies[string]) {
    const { host, calls } = await serve({ "/v1/telemetry": reply });
    const api = new RunApiClient(`http://${host}`, "run-token");
    return { calls, feed: relayedFeeds(["shop"], (service) => api.traces(service))[0] };
  }

  test("gives a service's own requests", async () => {
    const { feed, calls } = await relayed([200, jaegerOf(spans)]);
    expect((await feed.read()).requests).toMatchObject([{ target: "/shop" }]);
    expect(calls).toEqual([{ path: "/v1/telemetry", query: { service: "shop" }, authorization: "Bearer run-token" }]);
  });

  test("passes on why the server gave none", async () => {
    const { feed } = await relayed([424, { message: "It answered 500." }]);
    await expect(feed.read()).rejects.toThrow("It answered 500.");
  });
});

test("a file that is missing, or is a folder, says so", async () => {
  const dir = await temporaryFolder();
  await expect(fileFeed(join(dir, "access.log")).read()).rejects.toThrow("there is no such file");
  await expect(fileFeed(dir).read()).rejects.toThrow("it is a folder");
});

test.for([
  ["http://localhost:1/search?tags=ada@shop.example&token=s3cret", "http://localhost:1/search"],
  ["http://ada:s3c#ret@localhost:1/search?tags=ada@shop.example&token=s3cret", "an address"],
  ["ada:s3cret@localhost:1", "an address"],
  ["localhost/search?token=s3cret", "an address"],
  ["htps://ada:s3cret@localhost", "an address"],
])("no credential of %s is in its label", ([place, label]) => {
  expect(isAddress(place)).toBe(true);
  expect(endpointFeed(place, {}).label).toBe(label);
});

test("an address without its scheme is told from a missing file", async () => {
  expect(["logs/app@2.log", "09:30.log", "localhost:1"].filter(isAddress)).toEqual(["localhost:1"]);
  await expect(endpointFeed("localhost:1", {}).read()).rejects.toThrow("starts with http:// or https://");
});
