import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { cli, configWith, createProject, serverSource } from "../support/project.ts";
import { startRegistry } from "../support/registry.ts";

/** The package is written for Node, so the page gives it a `module` to fill. */
function serverShowing(expression) {
  const page = `<script>var module = {};</script>
    <script src="https://unpkg.com/ms@2.1.3" crossorigin></script>
    <body><script>document.write(${expression});</script>`;
  return serverSource({ "GET /": `html(${JSON.stringify(page)});` });
}

test("a page gets its library from the registry, so a fault behind it is found and replays", async () => {
  const registry = await startRegistry();
  onTestFinished(registry.close);
  const env = { npm_config_registry: registry.url };
  const project = await createProject(
    {
      "trialrun.yaml": configWith([{ visit: "/" }, { expect: { text: "2m" } }]),
      "server.js": serverShowing("module.exports(120000)"),
    },
    { "server.js": serverShowing("module.exports.format(120000)") },
  );

  const { report, out } = await project.run([], { env });

  expect(report.findings).toMatchObject([{ kind: "page-error", blocking: true }]);
  expect(report.ran).toMatchObject({
    workflows: [{ base: "passed" }],
    mocks: [{ host: "unpkg.com (from npm packages)" }],
    downloads: [{ host: new URL(registry.url).host, calls: 2 }],
  });
  expect(registry.requests.map(({ path }) => path)).toEqual(["/ms", "/ms/-/ms-2.1.3.tgz"]);

  await project.write({ "server.js": serverShowing("module.exports(2 * 60000)") });
  const replay = await cli(["replay", join(out, report.findings[0].reproduction), project.dir], { env });
  expect(replay.exitCode).toBe(0);
});
