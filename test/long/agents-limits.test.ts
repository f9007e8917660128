import { expect, test } from "vitest";
import { conclude, perform, runWithModel, suspecting } from "../support/agents.ts";
import { raw } from "../support/model.ts";
import { configWith, createProject, serverSource } from "../support/project.ts";

const app = (handler) => serverSource({ "GET /": "json({});", "POST /refund": handler });
const createShop = (settings = {}, files = {}) =>
  createProject(
    { "server.js": app("json({});"), "trialrun.yaml": configWith([{ request: "GET /" }], settings) },
    { "server.js": app("json(body.order.id);"), ...files },
  );
const refund = perform({ request: "POST /refund", json: {} });

test.for([
  [["--max-sides", "2"], "Only the project's programs", "no third side may exist"],
  [["--no-isolation"], "not isolated", "the app is not isolated"],
])("with %j an agent borrows head, runs no script there and writes no patch", async ([args, refusal, obstacle]) => {
  const { dir } = await createShop();
  const investigator = [perform({ run: "rm server.js" }), refund, conclude("broken")];

  const { report, model, leftovers } = await runWithModel(
    dir,
    { reader: suspecting("Refunds fail"), investigator },
    { args },
  );

  expect(model.requests.flatMap(({ tools }) => tools)).not.toContain("run_script");
  expect(model.resultsOf("investigator")[0]).toContain(refusal);
  expect(report.findings).toMatchObject([{ kind: "server-error", blocking: true, byModel: true }]);
  expect(report.agents.problems).toEqual([`No patch was tried, since ${obstacle}.`]);
  expect(leftovers).toEqual([]);
});

test.for([
  ["refuses", raw({ message: { content: null, refusal: "I cannot help with that." } }), {}, /refus/i],
  ["talks nonsense", raw({ message: { content: "lorem {ipsum" } }), {}, /could not be used/],
  ["is behind a broken proxy", raw({ body: "<html>" }), {}, /not answer with a chat completion/],
  ["never answers", raw({ hang: true }), { timeouts: { agents: "5s" } }, /time for agents ran out/],
  ["would cost too much", undefined, { agents: { tokens: 1000 } }, /tokens for agents ran out/],
])("a model that %s costs only its part", async ([, turn, settings, problem]) => {
  const { dir } = await createShop(settings);

  const { report, read, leftovers } = await runWithModel(dir, { reader: Array(12).fill(turn) });
  const without = await (await createShop(settings)).run();

  expect(report.agents.problems).toEqual([expect.stringMatching(problem)]);
  expect([report.reason, report.ran.workflows.length]).toEqual([
    without.report.reason,
    without.report.ran.workflows.length,
  ]);
  expect(await read("comment.md")).toMatch(problem);
  expect(leftovers).toEqual([]);
});

test("what was recorded before the steps ran out is still replayed", async () => {
  const { dir } = await createShop({ agents: { steps: 2, skip: ["fix"] } });

  const { report } = await runWithModel(dir, {
    reader: suspecting("Refunds fail"),
    investigator: [refund, refund, conclude("held")],
  });

  expect(report.agents).toMatchObject({ usage: { steps: 2 }, problems: [expect.stringContaining("agents.steps")] });
  expect(report.verdict).toBe("Failed");
});

test("a large change has several readers, each with a part", async () => {
  const long = (name) => Array.from({ length: 500 }, (_, line) => `exports.${name}${line} = () => ${line};`).join("\n");
  const { dir } = await createShop({}, { "north.js": long("north"), "south.js": long("south") });

  const { report, model } = await runWithModel(dir, {
    reader: (opening) => suspecting(opening.includes("north499 =") ? "North" : "South"),
  });

  const readers = model.requests.filter(({ agent }) => agent === "reader");
  expect(readers.map(({ opening }) => opening.match(/\w+499(?= =)/g)).sort()).toEqual([["north499"], ["south499"]]);
  expect(report.agents.investigations.map(({ suspicion }) => suspicion)).toEqual(["North", "South"]);
});
