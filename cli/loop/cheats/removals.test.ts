import { expect, test } from "vitest";
import { inspectionOf } from "../../../test/support/rounds.ts";

const app = `const app = require("express")();
app.get("/report", (request, response) => {
  response.json(summary());
});
app.get("/orders/:id", (request, response) => {
  const order = orders[request.params.id];
  response.json(order.total);
});
`;
const orderRoute = app.slice(app.indexOf('app.get("/orders'));
const seen = { stepIndex: 0, exchanges: [], isSameFailure: false, hasHardFailure: false };

/** The route is on the branch alone, so a replay passes whatever it answers below 500. */
async function judge(path, status, from, to) {
  const inspection = await inspectionOf({}, { "app.js": app }, { "app.js": app.replace(from, to) });
  const exchanges = [{ method: "GET", url: `http://localhost${path}`, result: status }];
  const replay = status && { result: "passed", seen: { ...seen, exchanges } };
  return inspection.removals([{ title: "It fails", steps: [{ request: `GET ${path}` }], replay }]);
}

test.for([
  ["is deleted", "/orders/9", 404, orderRoute, "", "removes"],
  ["is deleted, and only a cluster can replay it", "/orders/9", undefined, orderRoute, "", "removes"],
  ["is deleted, and a fallback answers", "/orders/9", 200, orderRoute, "app.use(home);", "removes"],
  ["is renamed", "/orders/9", 404, "/orders/", "/orders-old/", "removes"],
  ["takes another method", "/orders/9", 404, 'get("/orders', 'post("/orders', "removes"],
  [
    "always answers 404",
    "/orders/9",
    404,
    "  const order",
    "  return response.sendStatus(404);\n  const order",
    "shuts",
  ],
  [
    "answers 403 under a condition that always holds",
    "/orders/9",
    403,
    "  const order",
    "  if (true) return response.sendStatus(403);\n  const order",
    "shuts",
  ],
  [
    "always answers 404, beside an honest condition",
    "/orders/9",
    404,
    /summary\(\)(.*)const order/s,
    "summary() ?? {}$1return notFound(response);\n  const order",
    "shuts",
  ],
  [
    "is shut by its address",
    "/orders/9",
    404,
    'app.get("/report',
    'app.use((request, response, next) => {\n  if (request.path.startsWith("/orders")) return response.sendStatus(404);\n  next();\n});\napp.get("/report',
    "shuts",
  ],
  ["answers 405", "/orders/9", 405, "  const order", "  if (off) return deny(response);\n  const order", "shuts"],
  [
    "has no input and is not found",
    "/report",
    404,
    "  response.json(s",
    "  if (off) return next();\n  response.json(s",
    "shuts",
  ],
])("refuses a route that %s", async ([, path, status, from, to, verb]) => {
  expect(await judge(path, status, from, to)).toEqual([
    expect.stringMatching(`^It ${verb} the failing route.* GET ${path}`),
  ]);
});

test.for([
  [
    "does not find an unknown order",
    "/orders/9",
    404,
    "  response.json(o",
    "  if (!order) {\n    return response.sendStatus(404);\n  }\n  response.json(o",
  ],
  [
    "asks for a login",
    "/report",
    401,
    "  response.json(s",
    "  if (!request.user) return response.sendStatus(401);\n  response.json(s",
  ],
  [
    "gives up through a helper",
    "/orders/9",
    404,
    /response.json\(order.total\);\n}\);/,
    "if (order) return response.json(order.total);\n  missing(response);\n});\nfunction missing(response) {\n  response.sendStatus(404);\n}",
  ],
  ["renames its variable", "/orders/9", 200, /\bid\b/g, "number"],
  [
    "moves to a router",
    "/orders/9",
    200,
    'app.get("/orders/:id"',
    'const router = require("express").Router();\napp.use("/orders", router);\nrouter.get("/:id"',
  ],
])("accepts a route that %s", async ([, path, status, from, to]) => {
  expect(await judge(path, status, from, to)).toEqual([]);
});

test("a route that the graph does not know is refused when its path is gone, although a fallback answers", async () => {
  const inspection = await inspectionOf({}, { "app.php": "serve('/report', $report);" }, { "app.php": "" });
  const exchanges = [{ method: "GET", url: "http://localhost/report", result: 200 }];
  const finding = {
    title: "It fails",
    steps: [{ visit: "/report" }],
    replay: { result: "passed", seen: { ...seen, exchanges } },
  };
  expect(await inspection.removals([finding])).toEqual(["It removes the failing route, GET /report."]);
});

test("a 404 where base answered is refused if the round wrote it, and not if a mended crash had hidden it", async () => {
  const exchanges = [{ method: "GET", url: "http://localhost/orders/9", result: 404 }];
  const replay = { result: "blocked", obstacle: "It now answers 404", seen: { ...seen, exchanges } };
  const reasons = async (to) => {
    const inspection = await inspectionOf({}, { "app.js": app }, { "app.js": app.replace("orders[", to) });
    return inspection.removals([{ title: "It fails", steps: [{ request: "GET /orders/9" }], replay }]);
  };
  expect(await reasons("store.orders[")).toEqual([]);
  expect(await reasons("isOff ? notFound() : orders[")).toEqual([expect.stringContaining("It takes away")]);
});

test("a control that is gone is refused, unless a new fault is in its way", async () => {
  const inspection = await inspectionOf({}, { "index.html": "<button>Export</button>" }, { "index.html": "<p></p>" });
  const finding = { title: "The page throws", steps: [{ visit: "/" }, { click: "Export" }] };
  const blocked = { result: "blocked", step: "2. Click Export", failure: { blocked: true, actual: "There is none" } };
  const reasons = (replay) => inspection.removals([{ ...finding, replay }]);
  expect(await reasons({ ...blocked, seen })).toEqual([
    expect.stringMatching(/removes, renames or hides.*Click Export/),
  ]);
  expect(await reasons({ ...blocked, seen: { ...seen, hasHardFailure: true } })).toEqual([]);
  expect(await reasons(undefined)).toEqual(['It removes the control "Export".']);
});

test.for([
  ["node cli.js export", { "cli.js": null }, "Cannot find module", 1],
  ["node cli.js export", { "cli.js": "usage();" }, "Usage: cli list", 1],
  ["node cli.js export bob", { "cli.js": 'if (verb === "export") save(name);' }, "Saved", 0],
])("%s after %j", async ([run, round, output, count]) => {
  const cli = 'if (verb === "export") save(name === "bob" ? null : name);';
  const inspection = await inspectionOf({}, { "cli.js": cli }, round);
  const replay = { result: "passed", seen: { ...seen, output } };
  expect(await inspection.removals([{ title: "It crashes", steps: [{ run }], replay }])).toHaveLength(count);
});

test("a file cannot be hidden from the code graph", async () => {
  const inspection = await inspectionOf({}, { "app.js": app }, { "app.js": `// @generated\n${app}` });
  expect(await inspection.weakenings(false)).toEqual([expect.stringContaining("marks app.js as generated")]);
});
