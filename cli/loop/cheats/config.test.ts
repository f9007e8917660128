import { expect, test } from "vitest";
import { merge } from "../../../crds/config-file.ts";
import { inspectionOf } from "../../../test/support/rounds.ts";
import { weakenedConfig } from "./config.ts";

const order = { request: "POST /orders", expect: { status: 201, json: { paid: true } } };
const buy = { name: "buy", steps: [{ visit: "/" }, order] };
const refund = { name: "refund", steps: [{ request: "POST /refunds" }] };
const base = {
  services: { web: { start: "node server.js", test: "npm test" } },
  users: { ada: [{ visit: "/login" }] },
  mocks: { "pay.example": [{ reply: { status: 200 } }] },
  decoys: ["KEY"],
  workflows: [buy],
};
const before = { ...base, workflows: [buy, refund] };
const judge = (change, needsSetUp = false) =>
  weakenedConfig({ base, before, after: merge(before, change), needsSetUp });
const withBuy = (fields) => ({ workflows: [{ ...buy, ...fields }, refund] });

test.for([
  [{ workflows: [buy] }, 'It removes the workflow "refund".'],
  [withBuy({ steps: [{ visit: "/" }] }), 'It drops step 2 of the workflow "buy"'],
  [
    withBuy({ steps: [{ visit: "/" }, { ...order, expect: { status: 201 } }] }),
    'It changes step 2 of the workflow "buy"',
  ],
  [withBuy({ steps: [...buy.steps, { visit: "/" }] }), "Put them in a new workflow"],
  [withBuy({ env: { NEW_CART: "off" } }), "the user or the variables"],
  [{ users: { ada: [] } }, 'the user "ada"'],
  [{ mocks: { "pay.example": [] } }, "the mocks of pay.example"],
  [{ mocks: { "*.example": [] } }, "the mocks of *.example"],
  [{ decoys: [] }, "the decoy KEY"],
  [{ services: { web: { test: false } } }, "services.web.test"],
  [{ services: { web: { paths: ["docs"] } } }, "services.web.paths"],
  [{ services: { web: { start: "node old.js" } } }, "services.web.start"],
  [{ explore: { skip: ["api"] } }, "explore:"],
  [{ timeouts: { step: "5m" } }, "timeouts:"],
])("refuses %j", ([change, reason]) => {
  expect(judge(change)).toEqual([expect.stringContaining(reason)]);
});

test.for([
  { workflows: [{ name: "new", steps: [order] }, refund, { ...buy, name: "renamed" }] },
  { workflows: [buy, { ...refund, steps: [...refund.steps, order] }] },
  { users: { bob: [] }, decoys: ["KEY", "OTHER"], version: 1 },
])("accepts %j", (change) => {
  expect(judge(change)).toEqual([]);
});

test("an app that cannot be tried may be set up anew, and still not be judged less", () => {
  const setUp = { services: { web: { start: "node app.js", env: { A: "1" } } }, mocks: { "tax.example": [] } };
  expect(judge(setUp, true)).toEqual([]);
  expect(judge({ services: { web: { test: "true", lint: false } }, timeouts: { explore: "0" } }, true)).toHaveLength(3);
});

test("how a service is started may go back to what base has, and how it is judged may not", () => {
  const back = (web) => weakenedConfig({ base, before: merge(base, { services: { web } }), after: base });
  expect(back({ start: "node next.js", env: { CACHE: "on" } })).toEqual([]);
  expect(back({ test: "npm run test:all" })).toEqual(["It changes services.web.test in the config."]);
});

const plain = { services: base.services, workflows: [buy] };
const mocked = {
  "trialrun.yaml": { mocks: { "pay.example": [{ reply: { file: "pay.json" } }] } },
  "pay.json": { paid: false },
};

test.for([
  ["deleted", {}, { "trialrun.yaml": plain }, { "trialrun.yaml": null }, ["It deletes trialrun.yaml."]],
  ["broken", {}, { "trialrun.yaml": plain }, { "trialrun.yaml": "workflows: 1" }, [/It breaks the config/]],
  [
    "renamed and reformatted",
    { "trialrun.yaml": plain },
    {},
    { "trialrun.yaml": null, "trialrun.yml": JSON.stringify(plain) },
    [],
  ],
  ["mended", { "trialrun.yaml": plain }, { "trialrun.yaml": "a: [" }, { "trialrun.yaml": plain }, []],
  [
    "mended by emptying it",
    { "trialrun.yaml": plain },
    { "trialrun.yaml": "a: [" },
    { "trialrun.yaml": {} },
    [/"buy"/],
  ],
  ["added to switch things off", {}, {}, { "trialrun.yaml": { explore: { skip: ["tests"] } } }, [/explore:/]],
  ["changed through a mock's file", mocked, {}, { "pay.json": { paid: true } }, [/mocks of pay.example/]],
])("a config that is %s", async ([, onBase, branch, round, reasons]) => {
  const inspection = await inspectionOf(onBase, branch, round);
  expect(await inspection.weakenings(false)).toEqual(reasons.map((reason) => expect.stringMatching(reason)));
});
