import { join } from "node:path";
import { expect, test } from "vitest";
import { cli, createProject, serverSource } from "../support/project.ts";

const readme = `# Rates

\`\`\`sh
curl localhost:3000/rate
curl localhost:3000/quote
curl localhost:3000/ping
curl -X POST localhost:3000/alerts -H 'content-type: application/json' -d '{"name":"euro"}'
curl localhost:3000/alerts
\`\`\`
`;

const config = {
  services: { web: { start: "node server.js" } },
  decoys: ["BANK_KEY"],
  mocks: { "rates.example": [{ reply: { json: { rate: 2 } } }], "logs.example": [{ reply: { status: 204 } }] },
  explore: { skip: ["crawler"] },
  timeouts: { watch: "0", step: "5s", shrink: "5s", explore: "6m" },
};

const rate = 'await fetch("https://rates.example/", { signal: AbortSignal.timeout(2500) })';
const routes = {
  "GET /rate": `try { json({ rate: (await (${rate}).json()).rate.toFixed(2) }); } catch { json({ rate: null }); }`,
  "GET /quote": 'await fetch("https://logs.example/", { method: "POST", body: "quote" }).catch(() => {}); json({});',
  "GET /ping": "json({ at: Date.now() });",
  "POST /alerts": "alerts.push(1); json({}, 201);",
  "GET /alerts": "json({ count: alerts.length });",
  "GET /old": 'throw new Error("the old report is broken");',
};
const server = (changed = {}) => ({ "server.js": serverSource({ ...routes, ...changed }, "const alerts = [];") });
const base = { ...server(), "README.md": readme, "trialrun.yaml": config };

test("finds a logged error, a leak, a fault that needs earlier steps and an outage that base got through", async () => {
  const project = await createProject(
    base,
    server({
      "GET /rate": `json({ rate: (await (${rate}).json()).rate.toFixed(2) });`,
      "GET /quote": routes["GET /quote"].replace('"quote"', "btoa(process.env.BANK_KEY)"),
      "GET /ping": 'try { count("ping"); } catch (error) { console.error(error); } json({ at: Date.now() });',
      "GET /alerts": "if (alerts.length > 0) alerts[0].name.trim(); json({ count: alerts.length });",
    }),
  );
  const { report, out } = await project.run();
  const found = Object.fromEntries(report.findings.filter(({ blocking }) => blocking).map((one) => [one.title, one]));
  expect(Object.keys(found).sort()).toEqual([
    "GET /alerts answers 500",
    "GET /rate answers 500",
    "The secret BANK_KEY leaks into a call to logs.example",
    "The server catches and logs ReferenceError: count is not defined",
  ]);
  expect(found["GET /rate answers 500"].workflow).toMatch(/while rates.example answers 500$/);
  expect(found["GET /alerts answers 500"].steps.map(({ request }) => request)).toEqual(["POST /alerts", "GET /alerts"]);

  const leak = join(out, found["The secret BANK_KEY leaks into a call to logs.example"].reproduction);
  expect((await cli(["replay", leak, project.dir])).exitCode).toBe(1);
  await project.write(server());
  expect((await cli(["replay", leak, project.dir])).exitCode).toBe(0);
});

test("a server that names no route is still sent odd addresses", async () => {
  const files = (read) => ({
    "server.js": `require("node:http").createServer((request, response) => {
  const done = () => response.writeHead(404).end();
  const stat = () => require("node:fs").stat("." + unescape(request.url), done);
  ${read}
}).listen(process.env.PORT);`,
  });
  const project = await createProject(
    { ...files("try { stat(); } catch { done(); }"), "trialrun.yaml": config },
    files("stat();"),
  );
  expect((await project.run()).report.findings).toMatchObject([
    { kind: "crash", blocking: true, steps: [{ request: "GET /%00" }] },
  ]);
});

test("a harmless change passes, with base's own error and the difference named, and a seed repeats its steps", async () => {
  const project = await createProject(base, server({ "GET /ping": 'json({ at: Date.now(), version: "two" });' }));
  const { report } = await project.run();
  expect(report.verdict).toBe("Passed");
  expect(report.findings).toContainEqual(
    expect.objectContaining({ title: "GET /old answers 500", attribution: "preexisting" }),
  );
  expect(report.differences).toMatchObject([{ kind: "response", title: expect.stringContaining("version") }]);
  expect((await project.run()).report.ran.workflows).toEqual(report.ran.workflows);
});
