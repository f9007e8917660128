import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { reportSchema } from "../../crds/report.ts";
import { bySuspicion, conclude, patch, perform, suspecting } from "../support/agents.ts";
import { startModel } from "../support/model.ts";
import { cli, configWith, createProject, serverSource, temporaryFolder } from "../support/project.ts";

async function review(dir, env = {}) {
  const out = await temporaryFolder();
  const { exitCode, stdout } = await cli(["review", "--all", dir, "--json", "--out", out], { env });
  const report = reportSchema.parse(JSON.parse(stdout));
  const replay = async ({ reproduction }) => (await cli(["replay", join(out, reproduction), dir])).exitCode;
  return { exitCode, report, replay };
}

test("a test that fails is a finding of a review, and with it mended the review passes", async () => {
  const project = await createProject({
    "package.json": { name: "sums", scripts: { test: "node --test" } },
    "sum.js": "exports.sum = (a, b) => a - b;\n",
    "sum.test.js": `require("node:test")("adds", () => require("node:assert").equal(require("./sum.js").sum(1, 2), 3));\n`,
  });
  const { exitCode, report, replay } = await review(project.dir);
  expect(report.findings).toMatchObject([{ kind: "test-failure", blocking: true }]);
  expect([exitCode, await replay(report.findings[0])]).toEqual([1, 1]);

  await project.write({ "sum.js": "exports.sum = (a, b) => a + b;\n" });
  expect(await review(project.dir)).toMatchObject({ exitCode: 0, report: { verdict: "Passed", score: 5 } });
});

test("an app that does not start leaves a review open", async () => {
  const { dir } = await createProject({
    "server.js": "oops();\n",
    "trialrun.yaml": configWith([{ request: "GET /" }]),
  });
  const { exitCode, report } = await review(dir);
  expect(report).toMatchObject({
    summary: expect.stringMatching(/^The app does not start/),
    findings: [{ blocking: false }],
  });
  expect(JSON.stringify([report.findings[0].caveat, report.notReached])).not.toMatch(/\bbase\b/i);
  expect(exitCode).toBe(2);
});

// The model is scripted, so this shows that the tools and the confirmer work, and not what a model would find.
test("a model reads the code, and what it records is confirmed and patched without a base", async () => {
  const { dir } = await createProject({
    "aside.js": "exports.unused = 1;\n",
    "server.js": serverSource({
      "GET /": "json({})",
      "GET /refund": "json(state.order.total)",
      "GET /total": "json({ total: 1 - 2 })",
    }),
    "trialrun.yaml": configWith([{ request: "GET /" }]),
  });
  const model = await startModel({
    reader: suspecting("A refund crashes", "The total is wrong"),
    investigator: bySuspicion({
      "A refund crashes": [perform({ request: "GET /refund" }), conclude("broken")],
      "The total is wrong": [
        perform({ request: "GET /total", expect: { json: { total: 3 } } }),
        conclude("broken", "The total is negative"),
      ],
    }),
    fixer: (opening) => (opening.includes("answers 500") ? [patch("server.js", "state.order.total", "0")] : []),
  });
  onTestFinished(model.close);
  const { exitCode, report, replay } = await review(dir, model.env);

  expect(model.faults).toEqual([]);
  expect(report.findings).toMatchObject([
    { kind: "server-error", byModel: true, blocking: true, fix: { edits: [{ file: "server.js" }] } },
    { title: "The total is negative", blocking: false, replays: { head: { failed: 5 }, base: { total: 0 } } },
  ]);
  expect([exitCode, await replay(report.findings[1])]).toEqual([1, 1]);
  const [system, opening] = model.requests[0].body.messages.map(({ content }) => content);
  expect(system).toContain("You review a repository");
  expect(opening).toMatch(/=== server\.js.*=== aside\.js/s);
});
