import { describe, expect, test } from "vitest";
import { configWith, createProject, serverSource } from "../support/project.ts";

const confirmed = {
  attribution: "introduced",
  blocking: true,
  replays: { head: { failed: 5, total: 5 }, base: { failed: 0, total: 5 } },
};
const getOrder = [{ request: "GET /orders/7", expect: { status: 200 } }];
const orders = (code) => ({ "server.js": serverSource({ "GET /orders/7": code }) });
const sound = "json({ id: 7 })";
const broken = "json(state.order.id)";

async function runChange(base, change, config = configWith(getOrder)) {
  return (await createProject({ ...base, "trialrun.yaml": config }, change)).run();
}

describe("the change is blamed for", () => {
  test.each([
    ["a 5xx", broken, "server-error", /answers 500: TypeError: Cannot read properties of undefined/],
    [
      "a crash after the reply",
      `${sound}; setTimeout(() => state.order.id, 20)`,
      "crash",
      /exited with code 1: TypeError/,
    ],
    ["a wrong status", "json({}, 404)", "broken-expectation", /^Status 404/],
  ])("%s", async (_, code, kind, actual) => {
    const { report, exitCode } = await runChange(orders(sound), orders(code));
    expect(report.findings).toMatchObject([
      { ...confirmed, kind, actual: expect.stringMatching(actual), steps: getOrder },
    ]);
    expect({ exitCode, verdict: report.verdict }).toEqual({ exitCode: 1, verdict: "Failed" });
  });

  test("a command that hangs past a tripled deadline", async () => {
    const config = {
      workflows: [{ name: "runs", steps: [{ run: ". ./tool.sh" }] }],
      timeouts: { step: "500ms", shrink: "0" },
    };
    const { report } = await runChange({ "tool.sh": ":" }, { "tool.sh": "sleep 600" }, config);
    expect(report.findings).toMatchObject([{ ...confirmed, kind: "hang", actual: "Still running after 1.5s" }]);
  });

  test("a build that fails", async () => {
    const config = { services: { web: { build: "sh build.sh" } } };
    const { report } = await runChange(
      { "build.sh": ":" },
      { "build.sh": "echo 'error: no such module' >&2; exit 2" },
      config,
    );
    expect(report.findings).toMatchObject([
      { ...confirmed, kind: "build-failure", actual: "It exited with code 2: error: no such module" },
    ]);
    expect(report.score).toBe(0);
  });

  test("an uncaught error on the start page of an app with no config", async () => {
    const page = (script) => ({
      "server.js": serverSource({ "GET /": `html("<h1>Hi</h1><script>${script}</script>")` }),
    });
    const manifest = { "package.json": { scripts: { start: "node server.js" } } };
    const { report } = await (await createProject({ ...manifest, ...page("") }, page("greet()"))).run();
    expect(report.findings).toMatchObject([
      { ...confirmed, kind: "page-error", actual: "ReferenceError: greet is not defined" },
    ]);
  });

  test("breaking its own config", async () => {
    const { report, exitCode } = await runChange(orders(sound), { "trialrun.yaml": "servises: {}" });
    expect({ exitCode, reason: report.reason }).toEqual({ exitCode: 1, reason: "HeadConfigInvalid" });
  });

  test("a 5xx on a route and in a workflow that only head has", async () => {
    const config = configWith([{ request: "POST /refunds", expect: { status: 201 } }]);
    const change = { "server.js": serverSource({ "POST /refunds": broken }), "trialrun.yaml": config };
    const { report } = await runChange(orders(sound), change, { ...config, workflows: [] });
    expect(report.findings).toMatchObject([{ ...confirmed, kind: "server-error" }]);
  });
});

describe("the change is not blamed for", () => {
  test("a bug that base has too", async () => {
    const { report } = await runChange(orders(broken), orders(`console.log("asked"); ${broken}`));
    expect(report).toMatchObject({ verdict: "Passed", findings: [{ attribution: "preexisting", blocking: false }] });
  });

  test("a bug that it mends", async () => {
    const { report } = await runChange(orders(broken), orders(sound));
    expect(report).toMatchObject({ verdict: "Passed", findings: [{ attribution: "fixed", blocking: false }] });
  });

  test("a failure that follows a call with no mock", async () => {
    const calling = `if (!(await fetch("https://tax.example/rate")).ok) throw new Error("no rate"); ${sound}`;
    const { report, exitCode } = await runChange(orders(sound), orders(calling));
    expect(report.findings).toMatchObject([
      { attribution: "unattributed", blocking: false, caveat: expect.stringContaining("tax.example") },
    ]);
    expect({ exitCode, reason: report.reason }).toEqual({ exitCode: 2, reason: "Unresolved" });
  });

  test("an expectation that it edits, which the headline mentions", async () => {
    const edited = configWith([{ request: "GET /orders/7", expect: { status: 202 } }]);
    const { report } = await runChange(orders(sound), { ...orders("json({}, 202)"), "trialrun.yaml": edited });
    expect(report).toMatchObject({
      verdict: "Passed",
      score: 4,
      findings: [],
      summary: expect.stringContaining("waived"),
    });
  });

  test("an app that starts on neither side", async () => {
    const { report, exitCode } = await runChange(
      { "server.js": "process.exit(1)" },
      { "server.js": "process.exit(2)" },
    );
    expect({ exitCode, reason: report.reason }).toEqual({ exitCode: 2, reason: "NeitherSideStarts" });
  });
});

test("removing a workflow does not hide a crash in it", async () => {
  const change = { ...orders(broken), "trialrun.yaml": { ...configWith(getOrder), workflows: [] } };
  expect((await runChange(orders(sound), change)).report.findings).toMatchObject([
    { ...confirmed, kind: "server-error" },
  ]);
});

test("a project with nothing to run does not pass", async () => {
  const { report, exitCode } = await (await createProject({ "a.txt": "a" }, { "a.txt": "b" })).run();
  expect({ exitCode, reason: report.reason }).toEqual({ exitCode: 2, reason: "NothingExercised" });
});
