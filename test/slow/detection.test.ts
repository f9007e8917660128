import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cli, createProject } from "../support/project.ts";

const quiet = { "trialrun.yaml": { timeouts: { watch: "0", shrink: "0", explore: "0" } } };

test("a build and a start that fail on both sides are given up, and the page is found among several ports", async () => {
  const server = `const { createServer } = require("node:http");
    createServer((_, response) => response.writeHead(426).end()).listen(4001);
    createServer((_, response) => response.writeHead(200, { "content-type": "text/html" }).end("Hi")).listen(4002);`;
  const manifest = { engines: { node: "<10" }, scripts: { build: "exit 1", start: "node gone.js" } };
  const project = await createProject({ ...quiet, "package.json": manifest, "server.js": server }, { "a.txt": "a" });
  const { report } = await project.run();
  expect(report).toMatchObject({ verdict: "Passed", findings: [] });
  expect(report.ran.services[0]?.commands).toEqual(["node server.js"]);
  expect(report.notes.map(({ text }) => text).join("\n")).toMatch(/asks for node <10.*npm run build.*node gone\.js/s);
});

test("init writes down a static site, never over a file, and the site is served from what it wrote", async () => {
  const project = await createProject({ "public/index.html": "<h1>Hi</h1>", "public/about.html": "About us" });
  const path = join(project.dir, "trialrun.yaml");
  expect((await cli(["init", project.dir])).exitCode).toBe(0);
  const written = await readFile(path, "utf8");
  expect(written).toContain("# from public/index.html");

  const more = `timeouts: {watch: "0", explore: "0"}
workflows: [{name: about, steps: [{request: GET /about, expect: {text: About us}}]}]\n`;
  await project.write({ "trialrun.yaml": written + more });
  expect(await cli(["init", project.dir])).toMatchObject({ exitCode: 3, stderr: expect.stringContaining("--force") });
  expect((await project.run()).report.ran.workflows).toMatchObject([{ name: "about", head: "passed" }]);
  await cli(["init", project.dir, "--force"]);
  expect(await readFile(path, "utf8")).toBe(written);
});
