import { readdir } from "node:fs/promises";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { merged, runRemembering } from "../support/memory.ts";
import { configWith, createProject, serverSource, temporaryFolder } from "../support/project.ts";

const routes = { "GET /": "json({})", "GET /total": "json(total(state.cart))", "GET /label": "json(label)" };
const shop = ({ total = "cart?.total ?? 0", label = '"Basket"', note = "json(1)", requests = ["GET /"] } = {}) => ({
  "server.js": serverSource({ ...routes, "GET /note": note }, 'const { total, label } = require("./cart.js");'),
  "cart.js": `exports.total = (cart) => ${total};\nexports.label = ${label};\n`,
  "trialrun.yaml": configWith(requests.map((request) => ({ request }))),
});

const guard = (id, kind, steps, more = {}) => {
  const reproduction = {
    version: 1,
    onBase: { signatures: [], status: 200 },
    finding: { id, kind, title: id, signature: id },
    workflow: { name: id, steps },
  };
  return { id, kind, title: id, files: ["cart.js"], reproduction: stringify(reproduction), origin: merged, ...more };
};
const resultsOf = ({ guards = undefined }) => Object.fromEntries(guards.entries.map(({ id, result }) => [id, result]));

test("a mended bug that comes back through code that leads to it is caught, and stale guards cost nothing", async () => {
  const requests = ["GET /total"];
  const first = await createProject(shop({ requests }), shop({ requests, total: "cart.total" }));
  const { report: found, read } = await runRemembering(first.dir, {});
  const [{ id, kind, title, reproduction }] = found.findings;
  const guards = [
    { id, kind, title, files: ["server.js"], reproduction: await read(reproduction), origin: merged },
    guard("unreadable", "crash", [], { reproduction: "{" }),
    guard("gone", "server-error", [{ request: "GET /gone" }]),
    guard("blocked", "server-error", [{ request: "GET /", service: "nowhere" }, { request: "GET /" }]),
    guard("elsewhere", "server-error", [{ request: "GET /" }], { files: ["other.js"] }),
  ];

  const project = await createProject(shop(), shop({ total: "cart ? cart.total : 0" }));
  const { report: sound } = await runRemembering(project.dir, { guards });
  expect(sound).toMatchObject({ verdict: "Passed", score: 5, findings: [], guards: { unrelated: 1 } });
  expect(resultsOf(sound)).toEqual({ [id]: "held", unreadable: "stale", gone: "stale", blocked: "stale" });

  await project.write(shop({ total: "cart.total" }));
  const { report } = await runRemembering(project.dir, { guards: guards.slice(0, 1) });
  expect(report).toMatchObject({
    verdict: "Failed",
    findings: [{ id, blocking: true, remembered: merged, replays: { head: { failed: 5 }, base: { failed: 0 } } }],
    guards: { entries: [{ id, result: "back", finding: id }] },
  });

  await project.commit();
  await project.git("branch", "--force", "main");
  await project.write(shop({ total: "cart.total", label: '"Bag"' }));
  const { report: old } = await runRemembering(project.dir, { guards: [{ ...guards[0], files: ["cart.js"] }] });
  expect(old).toMatchObject({ score: 5, guards: { entries: [{ result: "stale", detail: "it fails on base too" }] } });
});

test("a broken expectation blocks, unless its guard is advisory or the diff shows that it is meant", async () => {
  const expecting = (id, request, json, more = {}) =>
    guard(id, "broken-expectation", [{ request, expect: { json } }], more);
  const project = await createProject(
    shop(),
    shop({ total: "cart?.total ?? 1", label: '"Bag"', note: 'json({ error: "a title is needed" }, 400)' }),
  );
  const [total, label] = [expecting("total", "GET /total", 0), expecting("label", "GET /label", "Basket")];

  const { report } = await runRemembering(project.dir, { guards: [expecting("note", "GET /note", 1), label, total] });
  expect(report).toMatchObject({
    verdict: "Failed",
    findings: [
      { title: "total", blocking: true, remembered: merged },
      { title: "label", blocking: false, caveat: expect.stringContaining('"Basket", which the diff removes') },
      { title: "note", blocking: false, caveat: expect.stringContaining('"a title is needed", which the diff adds') },
    ],
  });
  const { report: advised } = await runRemembering(project.dir, { guards: [{ ...total, advisory: true }] });
  expect(advised).toMatchObject({ verdict: "Passed", findings: [{ blocking: false, remembered: merged }] });
});

test("without isolation, a guard's requests are replayed and its commands are not", async () => {
  const project = await createProject(shop(), shop({ label: '"Bag"' }));
  const outside = await temporaryFolder();
  const guards = [
    guard("command", "crash", [{ run: `touch ${outside}/ran` }]),
    guard("request", "server-error", [{ request: "GET /total" }]),
  ];
  const { report } = await runRemembering(project.dir, { guards }, undefined, { isolation: false });
  expect([resultsOf(report), await readdir(outside)]).toEqual([{ command: "not-run", request: "held" }, []]);
});
