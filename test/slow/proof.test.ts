import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { cli, configWith, createProject, serverSource, temporaryFolder } from "../support/project.ts";

const lineOf = (source, text) => source.split("\n").findIndex((line) => line.includes(text)) + 1;

describe("a 5xx that two routes show", () => {
  const shop = (label) =>
    serverSource(
      {
        "GET /orders": "json([])",
        "POST /orders": "json({ label: labelOf(body) }, 201)",
        "POST /quotes": "json({ label: labelOf(body) }, 201)",
      },
      `function labelOf(order) {\n  return ${label};\n}`,
    );
  const order = { json: { item: "lamp", lines: [1, 2], note: null }, expect: { status: 201 } };
  const workflows = [
    { name: "order", steps: [{ request: "GET /orders" }, { run: "true" }, { request: "POST /orders", ...order }] },
    { name: "quote", steps: [{ request: "POST /quotes", ...order }] },
  ];
  const faulty = shop("order.note === undefined ? '' : order.note.trim()");

  test("is one finding, shrunk and located, which replays until it is mended and can be kept as a test", async () => {
    const config = configWith([], { workflows, timeouts: { shrink: "5m" } });
    const project = await createProject({ "server.js": shop("''"), "trialrun.yaml": config }, { "server.js": faulty });
    const { report, out, read } = await project.run();

    expect(report.findings).toMatchObject([
      {
        steps: [{ request: "POST /orders", expect: { status: 201 } }],
        shrunkFrom: 3,
        alsoSeen: [expect.stringContaining("POST /quotes")],
        location: { file: "server.js", line: lineOf(faulty, "note.trim()"), method: "stack" },
        curl: expect.stringContaining(`'{"note":null}'`),
      },
    ]);
    const [finding] = report.findings;
    expect(await read("junit.xml")).toContain("<failure");
    expect(await read("index.html")).toContain("POST /orders answers 500");

    const replay = () => cli(["replay", join(out, finding.reproduction), project.dir]);
    expect(await replay()).toMatchObject({
      exitCode: 1,
      stdout: expect.stringContaining("Still fails"),
      leftovers: [],
    });
    await project.write({ "server.js": shop("order.note?.trim()") });
    expect(await replay()).toMatchObject({ exitCode: 0 });
    await project.write({ "server.js": shop("process.exit(1)") });
    expect(await replay()).toMatchObject({ exitCode: 1 });

    const kept = join(await temporaryFolder(), "kept.yaml");
    const { workflow } = parse(await read(finding.reproduction));
    await writeFile(kept, JSON.stringify(configWith([], { workflows: [workflow] })));
    await project.write({ "server.js": `// Moved down a line.\n${faulty}` });
    expect((await project.run(["--config", kept])).report.findings).toMatchObject([{ id: finding.id, blocking: true }]);
  });
});

test("a renamed button blocks a replay, and another error in its place is no cure", async () => {
  const page = (label, action) => ({
    "server.js": serverSource({ "GET /": `html('<button onclick="${action}">${label}</button>')` }),
  });
  const config = configWith([{ visit: "/" }, { click: "Save" }], { timeouts: { step: "4s" } });
  const project = await createProject({ ...page("Save", ""), "trialrun.yaml": config }, page("Save", "save()"));
  const { report, out } = await project.run();
  await project.write(page("Save", "null.save()"));
  expect(await cli(["replay", join(out, report.findings[0].reproduction), project.dir])).toMatchObject({ exitCode: 1 });
  await project.write(page("Keep", "save()"));
  expect(await cli(["replay", join(out, report.findings[0].reproduction), project.dir])).toMatchObject({
    exitCode: 2,
    stdout: expect.stringContaining('Nothing on the page matches "Save"'),
  });
});

test("replay refuses a file that is not a reproduction", async () => {
  const project = await createProject({ "trialrun.yaml": configWith([{ visit: "/" }]) });
  const result = await cli(["replay", join(project.dir, "trialrun.yaml"), project.dir]);
  expect(result).toMatchObject({
    exitCode: 3,
    stderr: expect.stringContaining("is not a reproduction"),
    leftovers: [],
  });
});

test("on a route that only head has, the shrunk reproduction passes on a fix that validates", async () => {
  const server = (code) => ({ "server.js": serverSource({ "POST /orders": code }) });
  const validated = "body.item ? json({}, 201) : json({}, 400)";
  const order = { request: "POST /orders", json: { item: "lamp", note: null }, expect: { status: 201 } };
  const config = configWith([order], { timeouts: { shrink: "5m" } });
  const base = { "server.js": serverSource({}), "trialrun.yaml": { ...config, workflows: [] } };
  const project = await createProject(base, { ...server(`body.note.trim(); ${validated}`), "trialrun.yaml": config });
  const { report, out } = await project.run();
  expect(report.findings).toMatchObject([{ steps: [{ request: "POST /orders" }], shrunkFrom: 1 }]);
  await project.write(server(validated));
  expect(await cli(["replay", join(out, report.findings[0].reproduction), project.dir])).toMatchObject({ exitCode: 0 });
});

test("a replay is blocked when the route is gone, and when a secret was taken out of its steps", async () => {
  const server = (code) => ({ "server.js": serverSource({ "POST /login": code }) });
  const config = configWith([{ request: "POST /login", json: { password: "Test-password-1" } }]);
  const project = await createProject({ ...server("json({})"), "trialrun.yaml": config }, server("json({}, 500)"));
  const { report, out, read } = await project.run([], { env: { E2E_PASSWORD: "Test-password-1" } });
  const file = join(out, report.findings[0].reproduction);
  const replay = () => cli(["replay", file, project.dir]);
  expect(await replay()).toMatchObject({ exitCode: 2, stdout: expect.stringContaining("A secret was taken out") });

  await writeFile(file, (await read(report.findings[0].reproduction)).replace("[redacted]", "Test-password-1"));
  await project.write({ "server.js": serverSource({}) });
  expect(await replay()).toMatchObject({ exitCode: 2, stdout: expect.stringContaining("now answers 404") });
});

describe("differences", () => {
  const app = (body) => ({
    "server.js": serverSource({
      "POST /pay": `const charge = () => fetch("https://pay.example/charges", { method: "POST", body: crypto.randomUUID() });
        const noise = { at: new Date(), id: crypto.randomUUID(), seeded: fs.readFileSync("seed.txt", "utf8"), pid: Math.random() };
        ${body}`,
    }),
  });
  const config = configWith([{ request: "POST /pay" }], { mocks: { "*.example": [{ reply: { json: {} } }] } });
  config.services.web.seed = "date +%N > seed.txt";
  const base = { ...app("await charge(); json({ ...noise, total: 5 })"), "trialrun.yaml": config };

  test("are found among noise, and do not block", async () => {
    const change = app(
      `await charge(); await charge(); await fetch("https://stats.example/"); json({ ...noise, total: 6 })`,
    );
    const { report } = await (await createProject(base, change)).run();
    expect(report.verdict).toBe("Passed");
    expect(report.differences.map(({ title }) => title).join("\n")).toMatch(/new host, stats\.example/);
    expect(report.differences.map(({ title }) => title).join("\n")).toMatch(/pay\.example\/charges twice/);
    expect(report.differences.filter(({ kind }) => kind === "response")).toMatchObject([
      { base: expect.stringMatching(/^[^\n]*total[^\n]*5$/), head: expect.stringMatching(/^[^\n]*total[^\n]*6$/) },
    ]);
  });

  test("are none for a refactor", async () => {
    const { report } = await (
      await createProject(base, app("const total = 2 + 3; await charge(); json({ ...noise, total })"))
    ).run();
    expect(report).toMatchObject({ verdict: "Passed", differences: [], reach: { method: "measured" } });
  });
});

test("a change of which no line ran does not pass", async () => {
  const server = (refund) => serverSource({ "GET /": "json({})", "POST /refund": `\n${refund}` });
  const project = await createProject(
    { "server.js": server("json(1)"), "trialrun.yaml": configWith([{ request: "GET /" }]) },
    { "server.js": server("json(2)") },
  );
  const line = lineOf(server("json(2)"), "json(2)");
  expect((await project.run()).report).toMatchObject({
    verdict: "Inconclusive",
    reason: "NoChangedCodeRan",
    reach: { files: [{ path: "server.js", ran: [], missed: [[line, line]] }] },
  });
});

test("a start page behind a login is listed as not reached", async () => {
  const server = serverSource({
    "GET /": `response.writeHead(302, { location: "/login" }).end()`,
    "GET /login": `html("<input type=password>")`,
  });
  const project = await createProject(
    { "server.js": server, "trialrun.yaml": configWith([], { workflows: [] }) },
    { "a.txt": "a" },
  );
  expect((await project.run()).report.notReached).toMatchObject([{ kind: "login-wall", subject: "/login" }]);
});

test("a start that needs a mock is diagnosed, and the suggested mock cures it", async () => {
  const serve = serverSource({ "GET /": "json({})" });
  const needy = `fetch("https://flags.example/v1/all?app=1").then((reply) => { if (!reply.ok) throw new Error("no flags"); require("./serve.js"); });`;
  const config = configWith([{ request: "GET /" }]);
  const project = await createProject(
    { "server.js": serve, "serve.js": serve, "trialrun.yaml": config },
    { "server.js": needy },
  );
  const { report } = await project.run();
  expect(report).toMatchObject({
    verdict: "Inconclusive",
    findings: [
      {
        kind: "start-failure",
        caveat: expect.stringContaining("Base starts"),
        log: expect.stringContaining("no flags"),
      },
    ],
  });
  await project.write({ "trialrun.yaml": { ...config, ...parse(report.findings[0].diagnosis?.snippet ?? "") } });
  expect((await project.run()).report.verdict).toBe("Passed");
});
