import { expect, test } from "vitest";
import { createProject, temporaryFolder } from "../../test/support/project.ts";
import { Library } from "../graph/library.ts";
import { editsOf } from "../graph/origins.ts";
import { survey } from "../graph/survey.ts";
import { Checkout } from "../project/checkout.ts";
import { accessLine, feedOf, otlpOf } from "../telemetry/test-support.ts";
import { weighByProduction } from "./production.ts";

const orders = `function total(order) {
  const sum = order.lines.reduce((sum, line) => sum + line.price, 0);
  return sum;
}
function label(order) {
  return order.name.trim();
}
module.exports = { total, label };
`;
const server = `const app = require("express")();
const { total, label } = require("./orders.js");
app.post("/quotes", (request, response) => response.json(total(request.body)));
app.get("/orders/export", (request, response) => response.json([]));
app.get("/orders/:id", (request, response) => response.json(total({})));
app.get("/labels", (request, response) => {
  const text = label(request.query);
  response.json({ text });
});
`;
const change = {
  "orders.js": `const cents = 100;\n${orders.replace("return sum;", "return sum * cents;")}`,
  "server.js": server.replace("{ text }", "{ text, lang: 1 }"),
};

/** Each export in turn is weighed against the same change. */
async function weigher(more = "") {
  const project = await createProject(
    { "orders.js": orders, "server.js": server + more },
    { ...change, "server.js": change["server.js"] + more },
  );
  const checkout = await Checkout.open(project.dir, await temporaryFolder(), new AbortController().signal);
  const sources = await checkout.sources(undefined, "main", []);
  const edits = await editsOf(await sources.head.changesSince(sources.base), () => true);
  const [head, base] = [sources.head, sources.base].map((files) => ({ files, services: [] }));
  const surveyed = await survey(new Library(), head, { base, edits });
  const setting = { sources, configs: { trusted: {}, head: {} }, specs: { head: [] } };
  return (content: unknown, { hasGraph = true } = {}) =>
    weighByProduction({ progress() {} }, setting, [feedOf(content)], hasGraph ? surveyed : undefined);
}

const logOf = (...groups: [request: string, count: number, status?: number][]) =>
  groups.flatMap(([request, count, status]) => Array(count).fill(accessLine(request, status))).join("\n");

const spansOf = (...stacks: string[][]) =>
  otlpOf(
    stacks.map((frames, index) => {
      const stack = frames.map((frame) => `    at ${frame}`).join("\n");
      const events = [{ "exception.type": "TypeError", "exception.stacktrace": stack }];
      return { id: "1", trace: `a${index}`, kind: "internal", attributes: {}, events };
    }),
  );

test("the busiest come first, with only their own requests, and those that fail often get a note", async () => {
  const weigh = await weigher();
  const { impact, notes } = await weigh(
    logOf(
      ["GET /orders/export", 300, 500],
      ["GET /orders/7", 200],
      ["GET /orders/8", 1, 503],
      ["POST /quotes", 8],
      ["POST /quotes", 2, 500],
    ),
  );
  expect(impact.entries.map(({ name, traffic }) => [name, traffic])).toEqual([
    ["GET /orders/:id", { requests: 201, failures: 1 }],
    ["POST /quotes", { requests: 10, failures: 2 }],
    ["total", undefined],
    ["GET /labels", undefined],
  ]);
  expect(notes).toEqual([
    {
      text: "POST /quotes answered 2 of 10 requests with a 5xx. It leads to total, which the change edits.",
      basis: "production",
      location: { file: "server.js", line: 3 },
    },
  ]);
});

test("a busy route is not among those that a long impact omits", async () => {
  const routes = Array.from({ length: 160 }, (_, index) => `app.get("/sums/n${index}", () => total({}));\n`);
  const { impact } = await (await weigher(routes.join("")))(logOf(["GET /sums/n159", 1]));
  expect(impact.omitted).toBeGreaterThan(0);
  expect(impact.entries[0].name).toBe("GET /sums/n159");
});

test("an exception is noted on head's line, and only where the change edits", async () => {
  const weigh = await weigher();
  const notesOn = async (frames: string[], options = {}) =>
    (await weigh(spansOf(frames, frames), options)).notes.map(
      ({ location, text }) => `${location.file}:${location.line} ${text.replace(/.*this code /, "")}`,
    );

  expect(await notesOn(["total (/srv/orders.js:2:27)"])).toEqual(["orders.js:3 threw 2 times: TypeError"]);
  expect(await notesOn(["label (/srv/orders.js:6:21)"])).toEqual([]);
  // A handler has no name.
  expect(await notesOn(["label (/srv/orders.js:6:21)", "/srv/server.js:7:16"])).toEqual([
    "server.js:7 called code that threw 2 times: TypeError",
  ]);
  // An older release, in which the two functions stood the other way round.
  expect(await notesOn(["total (/srv/orders.js:6:27)"])).toEqual(["orders.js:2 threw 2 times: TypeError"]);
  expect(await notesOn(["label (/srv/orders.js:3:21)"])).toEqual([]);

  expect(await notesOn(["total (/srv/orders.js:2:27)"], { hasGraph: false })).toEqual([]);
  expect(await notesOn(["total (/srv/orders.js:3:3)"], { hasGraph: false })).toEqual([
    "orders.js:4 threw 2 times: TypeError",
  ]);
});
