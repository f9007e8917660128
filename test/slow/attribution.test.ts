import { expect, test } from "vitest";
import { configWith, createProject, serverSource } from "../support/project.ts";

const broken = "state.missing.value";

async function runChange(steps, baseRoutes, headRoutes, more = {}) {
  const base = { "server.js": serverSource(baseRoutes), "trialrun.yaml": configWith(steps, more) };
  return (await (await createProject(base, { "server.js": serverSource(headRoutes) })).run()).report;
}

const outline = ({ findings }) =>
  findings.map(({ attribution, kind, steps }) => `${attribution} ${kind} at ${steps.length}`);

test("an expectation that base does not meet either hides no later step", async () => {
  const steps = [{ request: "GET /old", expect: { status: 200 } }, { request: "GET /new" }];
  const report = await runChange(steps, { "GET /new": "json({})" }, { "GET /new": broken });
  expect(outline(report)).toEqual(["introduced server-error at 2", "preexisting broken-expectation at 1"]);
});

test("a step that is slow but not stuck is no hang, and hides no later step", async () => {
  const slowOnce = "setTimeout(() => json({}), 2500)";
  const steps = [{ request: "GET /slow" }, { request: "GET /next" }];
  const base = { "GET /slow": "json({})", "GET /next": "json({})" };
  const report = await runChange(
    steps,
    base,
    { "GET /slow": slowOnce, "GET /next": broken },
    { timeouts: { step: "2s" } },
  );
  expect(outline(report)).toEqual(["introduced server-error at 2", "flaky hang at 1"]);
});

test("a workflow that a crash on both sides keeps from its end does not pass", async () => {
  const steps = [{ request: "GET /a" }, { request: "GET /b" }];
  const report = await runChange(steps, { "GET /a": "process.exit(1)" }, { "GET /a": "process.exit(1);" });
  expect(report).toMatchObject({ verdict: "Inconclusive", findings: [{ attribution: "preexisting" }] });
});

test("an old 500 does not hide a new one on the same route", async () => {
  const steps = ["old", "pay"].map((op) => ({ request: "POST /rpc", json: { op } }));
  const report = await runChange(
    steps,
    { "POST /rpc": `body.op === "old" ? ${broken} : json({})` },
    { "POST /rpc": broken },
  );
  expect(outline(report)).toEqual(["introduced server-error at 2", "preexisting server-error at 1"]);
  expect(report.findings[0].id).not.toBe(report.findings[1].id);
});

test.each([
  ["a 500", broken],
  ["a crash", "process.exit(1)"],
])("turning %s into a 503 is not blamed", async (_, before) => {
  const report = await runChange([{ request: "GET /a" }], { "GET /a": before }, { "GET /a": "json({}, 503)" });
  expect(report).toMatchObject({ verdict: "Passed", findings: [{ attribution: "preexisting" }] });
});

test("two changed lines that each break a workflow are two findings", async () => {
  const server = (prelude) => ({
    "server.js": serverSource({ "GET /a": "json({ a })", "GET /b": "json({ b })" }, prelude),
  });
  const workflows = ["a", "b"].map((name) => ({
    name,
    steps: [{ request: `GET /${name}`, expect: { json: { [name]: 1 } } }],
  }));
  const base = { ...server("const a = 1;\nconst b = 1;"), "trialrun.yaml": configWith([], { workflows }) };
  const { report } = await (await createProject(base, server("const a = 2;\nconst b = 2;"))).run();
  expect(report.findings.map(({ workflow }) => workflow)).toEqual(["a", "b"]);
});

test("a command may be removed together with its workflow", async () => {
  const workflows = ["old", "kept"].map((name) => ({ name, steps: [{ run: `node ${name}.js` }] }));
  const base = { "old.js": "", "kept.js": "", "trialrun.yaml": { workflows } };
  const { report } = await (
    await createProject(base, { "old.js": null, "trialrun.yaml": { workflows: workflows.slice(1) } })
  ).run();
  expect(report).toMatchObject({ verdict: "Passed", findings: [] });
});

test("one service cannot answer for another that does not start", async () => {
  const server = serverSource({ "GET /": "json({})" });
  const services = { api: { start: "node api.js", ready: "/" }, web: { start: "node server.js", needs: ["api"] } };
  const base = {
    "api.js": server,
    "server.js": server,
    "trialrun.yaml": configWith([{ request: "GET /" }], { services }),
  };
  const { report } = await (await createProject(base, { "server.js": "throw new Error('boom')" })).run();
  expect(outline(report)).toEqual(["introduced start-failure at 0"]);
});
