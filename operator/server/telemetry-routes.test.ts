import { expect, test } from "vitest";
import { runApiRoutes } from "../../crds/run-api.ts";
import type { Grant } from "../store/attempt-files.ts";
import { headSha } from "../test-support.ts";
import { type Reply, someRunApi, someUpstream } from "./test-support.ts";

const token = "the-token-of-jaeger";

const trace = {
  traceID: "t1",
  spans: [
    { spanID: "a", processID: "p1", operationName: "GET /cart" },
    { spanID: "b", processID: "p2", operationName: "GET /salaries" },
    { spanID: "c", process: { serviceName: "payroll" }, operationName: "GET /bonuses" },
  ],
  processes: { p1: { serviceName: "store web" }, p2: { serviceName: "payroll" } },
};

async function setUp(reply = (_: URL): Reply => ({ body: { data: [trace] } }), grant: Partial<Grant> = {}) {
  const upstream = await someUpstream(reply);
  const services = [
    { repositories: ["https://git.example/acme/store"], names: ["store web", "store-api"] },
    { repositories: ["https://git.example/acme/payroll"], names: ["payroll"] },
  ];
  const telemetry = { url: `${upstream.url}/jaeger`, secret: "login", lookback: "2h", limit: 100, services };
  const { runner } = await someRunApi({ telemetry }, { ownCommits: true, ...grant }, { token });
  return {
    upstream,
    read: (query = "service=store+web") => runner("GET", `${runApiRoutes.telemetry}?${query}`),
    planned: async () => (await (await runner("GET", runApiRoutes.plan)).json()).telemetryServices,
  };
}

test("a run reads its own services' spans, with the administrator's query and login", async () => {
  const { read, planned, upstream } = await setUp();
  expect(await planned()).toEqual(["store web", "store-api"]);
  expect(await (await read("service=store+web&service=payroll&limit=9999&tags=x")).json()).toEqual({
    data: [{ traceID: "t1", spans: [trace.spans[0]], processes: { p1: trace.processes.p1 } }],
  });

  expect(upstream.calls).toMatchObject([{ headers: { authorization: `Bearer ${token}` } }]);
  const { pathname, searchParams } = new URL(upstream.calls[0]?.url ?? "", upstream.url);
  const { start, end, ...query } = Object.fromEntries(searchParams);
  expect([pathname, query]).toEqual(["/jaeger/api/traces", { service: "store web", limit: "100" }]);
  expect(Number(end) - Number(start)).toBe(2 * 3600 * 1e6);
});

test.for(["service=payroll", "service=", ""])("the query '%s' is refused", async (query) => {
  const { read, upstream } = await setUp();
  expect([(await read(query)).status, upstream.calls]).toEqual([403, []]);
});

test.for<[string, Partial<Grant>]>([
  ["a fork", { ownCommits: false }],
  ["an upload", { upload: { headTree: headSha, baseTree: headSha } }],
  ["another repository", { repository: "https://git.example/acme/blog" }],
])("%s gets no telemetry", async ([, grant]) => {
  const { read, planned } = await setUp(undefined, grant);
  expect([await planned(), (await read()).status]).toEqual([undefined, 403]);
});

test("a service with no traces has an empty list", async () => {
  const { read } = await setUp(() => ({ body: { data: null, errors: null } }));
  expect(await (await read()).json()).toEqual({ data: [] });
});

test("a server with only the v3 API is read, and other services are left out of it too", async () => {
  const resourceSpans = ["store web", "payroll", undefined].map((stringValue) => ({
    resource: { attributes: [{ key: "service.name", value: { stringValue } }] },
    scopeSpans: [{ spans: [{ traceId: "t1", spanId: "a" }] }],
  }));
  const { read } = await setUp(({ pathname, searchParams }) => {
    if (pathname !== "/jaeger/api/v3/traces") return { status: 404, body: "" };
    const isKnown = searchParams.get("query.service_name") === "store web";
    return isKnown ? { body: { result: { resourceSpans } } } : { status: 404, body: { error: { httpCode: 404 } } };
  });
  expect(await (await read()).json()).toEqual({ result: { resourceSpans: [resourceSpans[0]] } });
  expect(await (await read("service=store-api")).json()).toEqual({ data: [] });
});

test("when the traces are too large, fewer are asked for", async () => {
  const { read, upstream } = await setUp(({ searchParams }) => ({
    body: searchParams.get("limit") === "100" ? " ".repeat(9 * 2 ** 20) : { data: [trace] },
  }));
  expect((await (await read()).json()).data).toHaveLength(1);
  expect(upstream.calls[1]?.url).toContain("limit=25");
});

test.for<[string, Reply]>([
  ["It answered 500", { status: 500, body: token }],
  ["It answered 302", { status: 302, headers: { location: "/login" }, body: "" }],
  ["telemetry.url", { body: "<title>Jaeger UI</title>" }],
])("a failure is a refusal, so that the runner does not try again: %s", async ([said, reply]) => {
  const { read, upstream } = await setUp(() => reply);
  const answer = await read();
  const { message } = await answer.json();
  expect([answer.status, message, upstream.calls.length]).toEqual([424, expect.stringContaining(said), 1]);
  expect(message).not.toContain(token);
});
