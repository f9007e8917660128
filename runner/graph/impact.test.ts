import { expect, test } from "vitest";
import { createProject, temporaryFolder } from "../../test/support/project.ts";
import { Checkout } from "../project/checkout.ts";
import { impactOf } from "./impact.ts";
import { surveyChange } from "./process/launch.ts";
import { waysFinder } from "./reached.ts";

const { signal } = new AbortController();
const server = (prefix = "/api") => `const express = require("express");
const app = express();
app.use("${prefix}", require("./routes"));
`;
const base = {
  "server.js": server(),
  "routes.js": `const { quote, stock } = require("./shop");
const router = require("express").Router();
router.get("/quotes/:item", () => quote());
router.get("/quotes/all", () => stock());
router.post("/quotes", () => quote());
module.exports = router;
`,
  "shop.js": `const rate = 2;
function money() {
  return rate;
}
function quote() {
  return money();
}
function stock() {}
module.exports = { quote, stock };
`,
  "client.js": `const load = () => fetch("/api/quotes/all");\n`,
  "shop.test.js": `const check = () => require("./shop").quote();\n`,
};
const edited = (from, to) => ({ "shop.js": base["shop.js"].replace(from, to) });

async function surveyOf(change, options = {}, files = base) {
  const { dir } = await createProject(files, change);
  const checkout = await Checkout.open(dir, await temporaryFolder(), signal);
  return surveyChange(await checkout.sources(undefined, "main", []), { head: [], base: [] }, { signal, ...options });
}

const waysIn = ({ entries }) => entries.map(({ name, via }) => [name, ...via].join(" > "));

test("a changed constant reaches the routes that lead to it, the nearest first, and no test", async () => {
  const survey = await surveyOf({ ...edited("rate = 2", "rate = 3"), "broken.js": "function (" });

  const impact = impactOf(survey);
  expect(waysIn(impact)).toEqual([
    "money > rate",
    "quote > money > rate",
    "GET /api/quotes/:item > quote > money > rate",
    "POST /api/quotes > quote > money > rate",
  ]);
  expect(impact.skipped).toEqual([{ path: "broken.js", reason: "it does not parse" }]);

  const waysAfter = (path) => waysFinder(survey, [{ method: "GET", path }])("shop.js");
  expect(waysAfter("/api/quotes/lamp")).toEqual({ taken: ["GET /api/quotes/:item"], untaken: ["POST /api/quotes"] });
  expect(waysAfter("/api/quotes/all").taken).toEqual([]);
});

test("what used a function that is removed is impacted", async () => {
  const impact = impactOf(await surveyOf(edited("function stock() {}\n", "")));

  expect(waysIn(impact)).toEqual(["GET /api/quotes/all > stock", "load > GET /api/quotes/all > stock"]);
});

test("what used a file that the change makes unreadable is impacted, and that file is listed first", async () => {
  const change = { "shop.js": `${base["shop.js"]}function (` };
  const impact = impactOf(await surveyOf(change, {}, { ...base, "a.js": "function (" }));

  expect(waysIn(impact)).toEqual(expect.arrayContaining(["POST /api/quotes > quote", "GET /api/quotes/all > stock"]));
  expect(impact.skipped.map(({ path }) => path)).toEqual(["shop.js", "a.js"]);
});

test("a new prefix impacts the routes under it, and who still asks for the old address", async () => {
  const impact = impactOf(await surveyOf({ "server.js": server("/v2") }));

  expect(waysIn(impact)).toEqual([
    "GET /v2/quotes/:item",
    "GET /v2/quotes/all",
    "POST /v2/quotes",
    "load > GET /api/quotes/all",
  ]);
});

test("code whose import now leads to another file is changed", async () => {
  const prices = { "a.js": "export function net() {}", "b.js": "export function net() {}" };
  const cart = (from) => ({
    "cart.js": `import { net } from "./${from}";\nconst total = () => net();\nfunction other() {}`,
  });

  expect(waysIn(impactOf(await surveyOf(cart("b.js"), {}, { ...prices, ...cart("a.js") })))).toEqual(["total"]);
});

test("a project that is large enough to be parsed on a second thread has the same impact", async () => {
  const filler = (name) => `export const ${name} = 1;\n${"// filler\n".repeat(30_000)}`;
  const large = { ...base, "a.js": filler("a"), "b.ts": filler("b"), "broken.js": "function (" };
  const change = edited("rate = 2", "rate = 3");

  const impact = impactOf(await surveyOf(change, {}, large));

  expect(waysIn(impact)).toContain("GET /api/quotes/:item > quote > money > rate");
  expect(impact.skipped).toEqual([{ path: "broken.js", reason: "it does not parse" }]);
});

test("a graph that takes too long is ended", async () => {
  await expect(surveyOf({}, { timeoutMs: 1 })).rejects.toThrow("it took longer than 1ms");
});
