import { mkdtemp, rm, symlink, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import which from "which";
import { listen } from "../../lib/sockets.ts";
import { configWith, createProject, serverSource, temporaryFolder } from "../support/project.ts";

const oneCommand = (run, stdout) => ({ workflows: [{ name: "probe", steps: [{ run, expect: { stdout } }] }] });

async function ownListener() {
  const { port, close } = await listen(
    createServer((_, response) => response.end("reached")),
    { host: "127.0.0.1", port: 0 },
  );
  onTestFinished(close);
  return port;
}

describe("a side", () => {
  test.each([
    ["under bubblewrap sees neither the user's ports, files nor variables", [], "port:no file:no env:no", "bubblewrap"],
    [
      "without isolation sees the first two, and the report says so",
      ["--no-isolation"],
      "port:yes file:yes env:no",
      "none",
    ],
  ])("%s", async (_, options, seen, method) => {
    const file = join(await temporaryFolder(), "private.txt");
    await writeFile(file, "private");
    const probe = `const say = (yes) => (yes ? "yes" : "no");
      fetch("http://127.0.0.1:${await ownListener()}").then(() => true, () => false).then((reached) =>
        console.log(\`port:\${say(reached)} file:\${say(require("fs").existsSync(${JSON.stringify(file)}))} env:\${say(process.env.USERS_OWN)}\`));`;
    const project = await createProject(
      { "probe.js": probe, "trialrun.yaml": oneCommand("node probe.js", seen) },
      { "a.txt": "a" },
    );
    const { report } = await project.run(options, { env: { USERS_OWN: "set" } });
    expect(report).toMatchObject({ isolation: { method }, ran: { workflows: [{ head: "passed", base: "passed" }] } });
  });
});

test.each([[[]], [["--no-isolation"]]])(
  "with options %j, calls from the server and the page are mocked or refused, and listed",
  async (options) => {
    const server = serverSource({
      "GET /": `html('<script>fetch("https://cdn.example/v1/word").then((r) => r.json()).then((j) => document.body.append(j.word))</script><p>page</p>')`,
      "GET /pay": `const paid = await fetch("https://pay.example/v1/charges/7", { method: "POST" });
      const other = await fetch("http://other.example/ping");
      json({ ...(await paid.json()), other: other.status })`,
    });
    const mocks = {
      "pay.example": [{ when: "POST /v1/charges/:id", reply: { json: { paid: true } } }],
      "cdn.example": [{ reply: { json: { word: "mocked" } } }],
    };
    const steps = [
      { visit: "/" },
      { expect: { text: "mocked" } },
      { request: "GET /pay", expect: { json: { paid: true, other: 502 } } },
    ];
    const project = await createProject(
      { "server.js": server, "trialrun.yaml": configWith(steps, { mocks }) },
      { "a.txt": "a" },
    );
    const { report } = await project.run(options);
    expect(report).toMatchObject({
      verdict: "Passed",
      findings: [],
      notReached: [{ kind: "unmocked-host", subject: "other.example" }],
    });
    expect(report.ran.mocks.map(({ host }) => host).sort()).toEqual(["cdn.example", "pay.example"]);
  },
);

test("the page cannot reach the user's own ports", async () => {
  const script = `fetch("http://127.0.0.1:${await ownListener()}", { mode: "no-cors" }).then(() => "open", () => "shut").then((word) => document.body.append(word))`;
  const server = serverSource({ "GET /": `html(${JSON.stringify(`<p>The way is</p><script>${script}</script>`)})` });
  const config = configWith([{ visit: "/" }, { expect: { text: "The way is shut" } }]);
  const project = await createProject({ "server.js": server, "trialrun.yaml": config }, { "a.txt": "a" });
  expect((await project.run(["--no-isolation"])).report).toMatchObject({ verdict: "Passed", findings: [] });
});

test("where bubblewrap is missing, the working tree runs with a warning and another head is refused", async () => {
  const bin = await temporaryFolder();
  for (const program of ["git", "node"]) await symlink(await which(program), join(bin, program));
  const project = await createProject({ "trialrun.yaml": oneCommand("echo hi", "hi") });
  await project.commit({ "a.txt": "a" });

  const own = await project.run([], { env: { PATH: bin } });
  expect(own).toMatchObject({
    exitCode: 0,
    stderr: expect.stringContaining("Not isolated"),
    report: { isolation: { isolated: false } },
  });
  for (const flag of ["--head=change", "--pr=7"]) {
    const other = await project.run([flag], { env: { PATH: bin } });
    expect(other).toMatchObject({ exitCode: 3, report: { reason: "IsolationRequired" } });
  }
});

test("a toolchain that is kept under /tmp can be run, and is left out of resets", async () => {
  const tools = await mkdtemp("/tmp/tools-");
  onTestFinished(() => rm(tools, { recursive: true }));
  await writeFile(join(tools, "greet"), "#!/bin/sh\necho hello\n", { mode: 0o755 });
  const config = configWith([{ run: "greet", expect: { stdout: "hello" } }], { services: { web: { start: false } } });
  const project = await createProject({ "trialrun.yaml": config }, { "a.txt": "a" });
  const { report } = await project.run([], { env: { PATH: `${tools}:${process.env.PATH}` } });
  expect(report.ran.workflows, report.summary).toMatchObject([{ head: "passed", base: "passed" }]);
});
