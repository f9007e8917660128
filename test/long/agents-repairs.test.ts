import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { patch, runWithModel } from "../support/agents.ts";
import { configWith, createProject, serverSource } from "../support/project.ts";

const total = (sum) => `function total(items) {\r\n  return ${sum};\r\n}\r\nmodule.exports = { total };\r\n`;
const [sound, broken] = ["items.reduce((a, b) => a + b, 0)", "items.reduce((a, b) => a + b)"];

function createShop(timeouts = {}) {
  const config = configWith([{ request: "POST /total", json: [], expect: { json: 0 } }], {
    services: { web: { start: "node server.js", test: "node --test" } },
    timeouts,
  });
  config.workflows.push({ name: "one item", steps: [{ request: "POST /total", json: [5], expect: { json: 5 } }] });
  return createProject(
    {
      "total.js": total(sound),
      "total.test.js": `require("node:test")("adds", () => require("node:assert").equal(require("./total.js").total([1, 2]), 3));`,
      "server.js": serverSource({ "POST /total": 'json(require("./total.js").total(body));' }),
      "trialrun.yaml": config,
    },
    { "total.js": total(broken) },
  );
}

test("a patch that breaks a test is withheld, a good one is offered, and the verdict stands", async () => {
  const project = await createShop();

  const { report, out, exitCode, model, read } = await runWithModel(project.dir, {
    fixer: [
      patch("total.test.js", "3)", "1)"),
      patch("total.js", broken, "items[0] ?? 0"),
      patch("total.js", `  return ${broken};\n`, `  return ${sound} + 0;\n`),
    ],
  });

  expect(model.resultsOf("fixer")).toEqual([
    expect.stringContaining("cannot change tests"),
    expect.stringContaining("adds"),
  ]);
  const [finding] = report.findings;
  expect(report.agents.withheld).toEqual([
    { finding: finding.id, reason: expect.stringContaining("the project's tests") },
  ]);
  expect(finding.fix).toMatchObject({
    checked: ["the reproduction", "2 declared workflows", "the project's tests"],
    edits: [{ file: "total.js", line: 2, endLine: 2, text: `  return ${sound} + 0;\r\n` }],
  });
  expect({ exitCode, blocking: finding.blocking }).toEqual({ exitCode: 1, blocking: true });
  expect(await read("comment.md")).not.toContain("items[0]");

  await project.git("apply", join(out, finding.fix.patch));
  expect((await project.run()).report.verdict).toBe("Passed");
});

test("patches that leave the failure, or break a workflow, are withheld", async () => {
  const { dir } = await createShop();

  const { report } = await runWithModel(dir, {
    fixer: [patch("total.js", "a + b", "b + a"), patch("total.js", broken, "items.length > 1 ? 3 : 0")],
  });

  expect(report.findings[0].fix).toBeUndefined();
  expect(report.agents.withheld.map(({ reason }) => reason)).toEqual([
    expect.stringContaining("the reproduction still fails"),
    expect.stringContaining('the workflow "one item"'),
  ]);
});

test("a patch whose tests never end is given up on when the agents' time is over", async () => {
  const project = await createShop({ agents: "45s", test: "1h" });
  const endless = `(() => { while (items.length === 2); return ${sound}; })()`;

  const { report, leftovers } = await runWithModel(project.dir, { fixer: [patch("total.js", broken, endless)] });

  expect(report.findings[0].fix).toBeUndefined();
  expect(report.agents.problems).toEqual([expect.stringContaining("time for agents ran out")]);
  expect({ verdict: report.verdict, leftovers }).toEqual({ verdict: "Failed", leftovers: [] });
});

test("a head that does not start gets a patch too", async () => {
  const server = serverSource({ "GET /": "json({});" });
  const { dir } = await createProject(
    { "server.js": server, "trialrun.yaml": configWith([{ request: "GET /" }]) },
    { "server.js": `prepare();\n${server}` },
  );

  const { report } = await runWithModel(dir, { fixer: [patch("server.js", "prepare();\n", "")] });

  expect(report.verdict).toBe("Failed");
  expect(report.findings[0].fix).toMatchObject({
    checked: ["the build and the start", "1 declared workflow"],
    edits: [{ line: 1, endLine: 1, text: "" }],
  });
});

test("when detection cannot start the app, a model's config is tried and offered, and decides nothing", async () => {
  const app = (page) => `if (process.argv[2] !== "--serve") throw new Error("usage: --serve");
fetch("https://licence.example/check").then((reply) => reply.json()).then(({ valid }) => {
  if (!valid) throw new Error("no licence");
  ${serverSource({ "GET /": `html('<a href="/about">About</a>');`, "GET /about": page })}
});`;
  const project = await createProject(
    {
      "package.json": { scripts: { start: "node app.js" } },
      "app.js": app('html("<p>Us</p>");'),
    },
    { "app.js": app("html(team.name);"), "trialrun.yaml": "# Watched for leaks\ndecoys: [LICENCE_KEY]\n" },
  );
  const services = { web: { start: "node app.js --serve" } };
  const mocks = [{ host: "licence.example", json: { valid: true } }];

  const { report, model, read, exitCode, leftovers } = await runWithModel(project.dir, {
    setup: [{ read: { path: "app.js" } }, { try_config: { services } }, { try_config: { services, mocks } }],
  });

  const [source, unmocked, mocked] = model.resultsOf("setup");
  expect(model.requests[0].opening).toContain("usage: --serve");
  expect(source).not.toContain("team.name");
  expect(unmocked).toMatch(/does not work.*It called licence\.example/s);
  expect(mocked).toContain("It works.");
  expect({ exitCode, leftovers, reason: report.reason }).toEqual({
    exitCode: 2,
    leftovers: [],
    reason: "ConfigSuggested",
  });
  expect(report.findings).toMatchObject([{ kind: "server-error", attribution: "introduced", blocking: false }]);

  const offered = await read(report.agents.config.path);
  expect(parse(offered).services).toEqual(services);
  expect(offered).toMatch(/^# Watched for leaks\ndecoys: \[ ?LICENCE_KEY/);
  await project.write({ "trialrun.yaml": offered });
  expect((await project.run()).report.verdict).toBe("Failed");
});
