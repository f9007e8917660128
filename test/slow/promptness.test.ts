import { expect, test } from "vitest";
import { configWith, createProject, serverSource } from "../support/project.ts";

// What a run spares itself, and how soon it speaks. Each is counted in the app's own log, and none is timed.

const logsRequests =
  'console.log("started"); require("node:diagnostics_channel").subscribe("http.server.request.start", ({ request }) => console.log("asked", request.method, request.url));';
const count = (log, line) => log.split("\n").filter((one) => one === line).length;
const ok = "json({ ok: true });";

test("the start-up watch shares its wait with the first workflow", async () => {
  const app = (extra) => serverSource({ "GET /": ok, "GET /first": `${extra} ${ok}` }, logsRequests);
  const config = configWith([{ request: "GET /first" }], { timeouts: { watch: "1s" } });
  const project = await createProject(
    { "server.js": app(""), "trialrun.yaml": config },
    { "server.js": app("state.seen = 1;") },
  );
  const { report, read } = await project.run();

  expect(report.ran.workflows).toMatchObject([
    { name: "the app stays up after it starts", head: "passed", base: "passed" },
    { name: "main", head: "passed", base: "passed" },
  ]);
  const log = await read("evidence/head.log");
  expect([count(log, "started"), count(log, "asked GET /first"), count(log, "asked GET /")]).toEqual([1, 1, 1]);
});

const watchFinding = { kind: "crash", blocking: true, workflow: "the app stays up after it starts" };

test.each([
  ["during", [{ wait: "2s" }, { request: "GET /" }]],
  ["after", [{ request: "GET /" }]],
])("a job that crashes %s the first workflow is the watch's finding", async (_, steps) => {
  const project = await createProject(
    {
      "server.js": serverSource({ "GET /": ok }, 'setTimeout(() => require("./job.js"), 1000);'),
      "job.js": "exports.queue = [];",
      "trialrun.yaml": configWith(steps, { timeouts: { watch: "1500ms" } }),
    },
    { "job.js": "exports.queue.push(1);" },
  );
  expect((await project.run()).report.findings).toMatchObject([watchFinding]);
});

test("a new timer that crashes only before the first request is still found", async () => {
  const routes = { "GET /": `state.queue = []; ${ok}` };
  const config = configWith([{ request: "GET /" }], { timeouts: { watch: "1500ms" } });
  const project = await createProject(
    { "server.js": serverSource(routes), "trialrun.yaml": config },
    { "server.js": serverSource(routes, "setTimeout(() => state.queue.push(1), 1000);") },
  );
  expect((await project.run()).report.findings).toMatchObject([watchFinding]);
});

test("noise is learned only as far as the sides differ, and once for a difference that two workflows show", async () => {
  const app = (price) => serverSource({ "GET /price": `json({ price: ${price} });`, "GET /rest": ok }, logsRequests);
  const steps = [{ request: "GET /price" }, { request: "GET /rest" }];
  const workflows = [
    { name: "one", steps },
    { name: "two", steps: steps.toReversed() },
  ];
  const project = await createProject(
    { "server.js": app(5), "trialrun.yaml": configWith(steps, { workflows }) },
    { "server.js": app(6) },
  );
  const { report, read } = await project.run();

  expect(report.differences).toMatchObject([{ kind: "response", workflow: "one" }]);
  const log = await read("evidence/head.log");
  expect([count(log, "asked GET /price"), count(log, "asked GET /rest")]).toEqual([4, 2]);
});

test("a difference whose words the change writes needs no second pass", async () => {
  const app = (text) => serverSource({ "GET /": `html("<p>Lamp</p>${text}");` }, logsRequests);
  const project = await createProject(
    { "server.js": app(""), "trialrun.yaml": configWith([{ visit: "/" }]) },
    { "server.js": app("<p>Ships within a week</p>") },
  );
  const { report, read } = await project.run();

  expect(report.differences).toMatchObject([{ kind: "page-text", head: "Ships within a week" }]);
  expect(count(await read("evidence/head.log"), "asked GET /")).toBe(1);
});

test("the first failure is confirmed and told of before exploring goes on, which still finds the next", async () => {
  const paths = ["/alpha", "/omega"];
  const app = (bodies) =>
    serverSource(Object.fromEntries(paths.map((path, index) => [`GET ${path}`, bodies[index]])), logsRequests);
  const openapi = {
    openapi: "3.0.0",
    paths: Object.fromEntries(paths.map((path) => [path, { get: { responses: { 200: { description: "OK" } } } }])),
  };
  const config = {
    services: { web: { start: "node server.js" } },
    timeouts: { watch: "0", shrink: "0" },
    explore: { skip: ["crawler"] },
  };
  const project = await createProject(
    { "server.js": app([ok, ok]), "openapi.yaml": openapi, "trialrun.yaml": config },
    { "server.js": app(["json(state.first.name);", "json(missing);"]) },
  );
  const { report, stderr, read } = await project.run();

  expect(report.findings.map(({ title, blocking }) => [title, blocking]).sort()).toEqual(
    paths.map((path) => [expect.stringContaining(path), true]),
  );
  expect(stderr.match(/^✗ Confirmed \(head 5\/5, base 0\/5\): GET \/\w+/gm)).toHaveLength(2);
  const asked = (await read("evidence/head.log")).match(/(?<=^asked GET )\/(alpha|omega)$/gm);
  expect(new Set(asked.slice(0, 7)).size).toBe(1);
});
