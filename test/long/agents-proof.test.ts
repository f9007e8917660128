import { expect, test } from "vitest";
import { bySuspicion, conclude, perform, runWithModel, suspecting } from "../support/agents.ts";
import { configWith, createProject, serverSource } from "../support/project.ts";

// What a model records is seldom tidy. That must neither blame a sound change nor lose a fault.

const createApp = (base, head, settings = {}) =>
  createProject(
    {
      "server.js": serverSource({ "GET /": "json({});", ...base }),
      "trialrun.yaml": configWith([{ request: "GET /" }], { agents: { skip: ["fix"] }, ...settings }),
    },
    { "server.js": serverSource({ "GET /": "json({});", ...base, ...head }) },
  );
const investigate = (dir, scripts) =>
  runWithModel(dir, { reader: suspecting(...Object.keys(scripts)), investigator: bySuspicion(scripts) });
const caveatsOf = ({ findings }) => Object.fromEntries(findings.map((one) => [one.workflow, one.caveat ?? "blocks"]));

test("a failure that is asked for, or that base was excused from, does not block", async () => {
  const { dir } = await createApp(
    {
      "GET /shop": "json({}, state.closed ? 503 : 200);",
      "GET /rates": "json({}, 502);",
      "GET /list": "json({});",
      "POST /v1": "json(body.order.id);",
    },
    {
      "POST /close": "state.closed = true; json({});",
      "GET /rates": "json({}, 504);",
      "POST /v1": "json({}, 410);",
      "POST /v2": "json(body.order.id);",
      "POST /drill": "state.drill = true; json({});",
      "GET /list": "json({}, state.drill ? 500 : 200);",
    },
  );

  const { report } = await investigate(dir, {
    Closed: [perform({ request: "POST /close" }, { request: "GET /shop" }), conclude("held")],
    Excused: [perform({ request: "GET /rates", expect: { status: 502 } }), conclude("broken")],
    Moved: [perform({ request: "POST /v2", json: {} }), conclude("broken")],
    Drill: [perform({ request: "POST /drill" }, { request: "GET /list" }), conclude("held")],
  });

  expect(caveatsOf(report)).toEqual({
    Closed: expect.stringContaining("503"),
    Excused: expect.stringContaining("Base fails at this step too"),
    Moved: expect.stringContaining("Base cannot take these steps"),
    Drill: expect.stringContaining("Base cannot take these steps"),
  });
  expect(report.verdict).toBe("Passed");
});

test("a command that is only slower is no hang, however little time the model gives it", async () => {
  const config = configWith([{ run: "node tool.js" }], {
    services: { web: { programs: { tool: "node tool.js" } } },
    timeouts: { step: "30s" },
  });
  const { dir } = await createProject(
    { "tool.js": "", "trialrun.yaml": config },
    { "tool.js": "setTimeout(() => {}, process.argv[2] ? 3000 : 0);" },
  );

  const { report } = await investigate(dir, {
    Slow: [perform({ run: "node tool.js all", timeout: "2s" }), conclude("held")],
  });

  expect(report).toMatchObject({ verdict: "Passed", findings: [], agents: { investigations: [{ outcome: "held" }] } });
});

test("steps that end on an expectation that fails did not hold, whatever the model says", async () => {
  const { dir } = await createApp({ "GET /sum": "json(1 + 1);" }, { "GET /sum": "json(1 - 1);" });

  const { report } = await investigate(dir, {
    Sum: [perform({ request: "GET /sum", expect: { json: 2 } }), conclude("held")],
  });

  expect(report.agents.investigations).toMatchObject([{ outcome: "open", detail: expect.stringContaining("is 0") }]);
  expect(report.findings).toEqual([]);
});

test("a fault is found past a wrong save, a later miss, a known failure or a lesser one", async () => {
  const sum = (total) => `json({ data: { id: 7 }, total: ${total} });`;
  const { dir } = await createApp(
    {
      ...{ "POST /a": sum("1 + 1"), "GET /b": sum("2 + 2"), "GET /c": sum("3 + 3") },
      ...{ "GET /old": "null.old;", "GET /noisy": "json({});", "GET /d": "json({});" },
    },
    {
      ...{ "POST /a": sum("1 - 1"), "GET /b": sum("2 - 2"), "GET /c": sum("3 - 3"), "GET /": "null.known;" },
      "GET /noisy": "try { null.noise; } catch (error) { console.error(error); } json({});",
      "GET /d": "null.grave;",
    },
  );
  const totals = (request, total) => ({ request, expect: { json: { total } } });

  const { report } = await investigate(dir, {
    Save: [
      perform({ request: "GET /b", save: { id: "json.id" } }),
      perform({ request: "GET /b", save: { id: "json.data.id" } }, totals("POST /a?id=${id}", 2)),
      conclude("broken"),
    ],
    Miss: [perform(totals("GET /b", 4)), perform({ request: "GET /old" }), conclude("broken")],
    Known: [perform({ request: "GET /" }, totals("GET /c", 6)), conclude("broken")],
    Lesser: [perform({ request: "GET /noisy" }, { request: "GET /d" }), conclude("broken")],
  });

  const byModel = expect.stringContaining("A model wrote the expectation");
  expect(caveatsOf(report)).toEqual({ main: "blocks", Lesser: "blocks", Save: byModel, Miss: byModel, Known: byModel });
  const workflowOf = ({ finding }) => report.findings.find(({ id }) => id === finding).workflow;
  expect(report.agents.investigations.map(workflowOf)).toEqual(["Save", "Miss", "Known", "Lesser"]);
});

test("steps that only spoil the measuring of reach do not make a run pass, and steps that reach the change do", async () => {
  const { dir } = await createApp(
    { "GET /made": 'fs.writeFileSync("made.js", ""); json(require("./made.js"));', "GET /far": "json(1);" },
    { "GET /far": "json(2);" },
  );
  const reasonAfter = async (request) =>
    (await investigate(dir, { Far: [perform({ request }), conclude("held")] })).report.reason;

  expect([await reasonAfter("GET /made"), await reasonAfter("GET /far")]).toEqual(["NoChangedCodeRan", "NothingBroke"]);
});
