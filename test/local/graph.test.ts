import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cli, createProject, temporaryFolder } from "../support/project.ts";

const files = {
  "server.js": `const { total } = require("./cart");\nrequire("express")().get("/carts/:id", () => total());\n`,
  "cart.js": "exports.total = () => 1;\n",
  "broken.js": "function (",
  "trialrun.yaml": { services: { shop: { start: "node server.js" } } },
};

test("trialrun graph answers in text and in JSON, keeps a cache, and names a subject that it lacks", async () => {
  const { dir } = await createProject(files, { "cart.js": "exports.total = () => 2;\n" });
  const cache = await temporaryFolder();
  const graph = (...args) =>
    cli(["graph", ...args], { cwd: dir, env: { TRIALRUN_CACHE_DIR: "", XDG_CACHE_HOME: cache } });

  const [callers, callees, impact, misspelt] = await Promise.all([
    graph("callers", join(dir, "cart.js:total")),
    graph("callees", "GET /carts/7", "--json"),
    graph("impact"),
    graph("callers", "totl"),
  ]);

  expect(callers).toMatchObject({ exitCode: 0, leftovers: [] });
  expect(callers.stdout).toContain("total at cart.js:1 [shop] has 1 caller\n  GET /carts/:id at server.js:2 [shop]");
  expect(callers.stdout).toContain("broken.js: it does not parse");
  expect(JSON.parse(callees.stdout).matches).toMatchObject([
    { kind: "route", name: "GET /carts/:id", callees: [{ name: "total", file: "cart.js", line: 1, edge: "call" }] },
  ]);
  expect(impact.stdout).toContain("route GET /carts/:id at server.js:2 [shop]\n    via total");
  expect(misspelt).toMatchObject({
    exitCode: 3,
    stderr: 'Error: The graph has nothing called "totl". Did you mean "total"?',
  });
  expect(await readdir(join(cache, "trialrun/graph"))).not.toEqual([]);
});
