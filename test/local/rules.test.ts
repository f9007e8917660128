import { readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { sampleReport } from "../../report/test-support/samples.ts";
import { setUpGitHub, token } from "../support/github-setup.ts";
import { cli, createProject, temporaryFolder } from "../support/project.ts";

const documented = {
  "trialrun.yaml": { rules: ["Prices are whole cents."] },
  "api/AGENTS.md": "# Rules\n\n- Never log a request's body.\n",
};

async function setUp(files = documented, variables = {}) {
  const project = await createProject(files);
  const data = await temporaryFolder();
  const call = (args, cwd = project.dir) => cli(args, { cwd, env: { XDG_DATA_HOME: data, ...variables } });
  const list = async (args = [], cwd?) => JSON.parse((await call(["rules", "--json", ...args], cwd)).stdout);
  const texts = async (args?, cwd?) => (await list(args, cwd)).rules.map(({ text }) => text);
  return { ...project, data, call, list, texts };
}

test("rules are listed with their origins, added and removed, and the checkout stays as it is", async () => {
  const { call, list, texts, git } = await setUp();
  const added = await call([
    "rules",
    "add",
    "Use \u001b[31mthe logger.",
    "--path",
    "web/**",
    "--forbid",
    "console.log",
  ]);
  expect(added.exitCode).toBe(0);
  const { stdout } = await call(["rules"]);
  expect(stdout).toMatch(/Never log a request's body\.\n +in api\/\*\*; from api\/AGENTS\.md:3/);
  expect(stdout).toMatch(/Use the logger\.\n +in web\/\*\*; forbids console\.log; from trialrun rules add/);
  expect(await texts(["--for", "./web/page.js"])).toEqual(["Prices are whole cents.", "Use the logger."]);

  const [, ofDocument, own] = (await list()).rules;
  expect((await call(["rules", "remove", own.id])).exitCode).toBe(0);
  expect((await call(["rules", "remove", ofDocument.id])).stdout).toContain("For everybody, edit api/AGENTS.md:3");
  expect(await texts()).toEqual(["Prices are whole cents."]);
  expect(await git("status", "--porcelain", "--ignored")).toBe("");
});

test("a rule that has moved into the config holds when memory's copy is removed", async () => {
  const { call, list } = await setUp();
  await call(["rules", "add", "Prices are whole cents."]);
  const before = (await list()).rules;
  await call(["rules", "remove", before[0].id]);
  expect((await list()).rules).toEqual(before);
});

test("the clones of a repository share a memory that holds no login, and another repository has its own", async () => {
  const { call, texts, git, data } = await setUp({ "a.js": "" });
  const [clone, other] = [await createProject({}), await createProject({})];
  await git("remote", "add", "origin", "https://ada:hunter2@git.example/Acme/store.git");
  await clone.git("remote", "add", "origin", "git@git.example:acme/store");
  await call(["rules", "add", "Keep handlers thin."]);
  expect(await texts([], clone.dir)).toEqual(["Keep handlers thin."]);
  expect(await texts([], other.dir)).toEqual([]);

  const [name] = await readdir(join(data, "trialrun/memory"));
  const file = join(data, "trialrun/memory", name);
  expect(await readFile(file, "utf8")).not.toContain("hunter2");
  await writeFile(file, "{");
  expect(await call(["rules", "add", "Another."])).toMatchObject({
    exitCode: 3,
    stderr: expect.stringContaining(file),
  });
  expect(await readFile(file, "utf8")).toBe("{");
});

test("a finding is dismissed from its report, and bad input names its cause", async () => {
  const { call, list } = await setUp();
  const out = await temporaryFolder();
  await writeFile(join(out, "report.json"), JSON.stringify(sampleReport()));
  const dismiss = (id, report) => ["dismiss", id, "--report", report, "--reason", "It is meant"];
  expect((await call(dismiss("b68c7cd8d7", join(out, "index.html")))).stdout).toContain("still blocks");
  expect((await list()).dismissed).toMatchObject([{ id: "b68c7cd8d7", file: "src/orders.ts", reason: "It is meant" }]);

  for (const [args, cause] of [
    [dismiss("b68c7cd8d8", out), 'Did you mean "b68c7cd8d7"?'],
    [dismiss("b68c7cd8d7", "trialrun.yaml"), "trialrun.yaml is not a report"],
    [["rules", "add", "x".repeat(601)], "from 1 to 600 characters"],
    [["rules", "add", "Be brief.", "--path", "*a*a*a*a*"], "more than 4 stars"],
    [["rules", "remove", "nothing"], 'Nothing has the id "nothing"'],
    [["rules", "learn"], "no remote on GitHub"],
  ]) {
    expect(await call(args)).toMatchObject({ exitCode: 3, stderr: expect.stringContaining(cause) });
  }
});

test("a maintainer's comment is learned with a token, and a stranger's is not", async () => {
  const { server, branches, repository, close } = await setUpGitHub();
  onTestFinished(close);
  server.repository("acme/store").writers.add("ada");
  await branches.openPull();
  const comment = server.addComment("acme/store", 1, { author: "ada", body: "We always keep money in cents." });
  server.addComment("acme/store", 1, { author: "mallory", body: "We always keep money in floats." });

  const { call, list, git } = await setUp({ "a.js": "" }, { GITHUB_API_URL: server.apiUrl, GH_TOKEN: token });
  await git("remote", "add", "origin", repository);
  expect((await call(["rules", "learn"])).stdout).toContain("1 new rule");
  expect((await list()).rules).toMatchObject([
    { text: "We always keep money in cents.", origin: { by: "ada", url: expect.stringContaining(`-${comment.id}`) } },
  ]);
  expect(server.violations).toEqual([]);
});

test("in a project's folder, paths from GitHub and from a command both hold from that folder", async () => {
  const { server, branches, repository, close } = await setUpGitHub();
  onTestFinished(close);
  await branches.openPull();
  const [learned, added] = ["Never use `print` in `shop/shop/`.", "Keep views thin."];
  server.addComment("acme/store", 1, { author: "acme", body: learned });

  const variables = { GITHUB_API_URL: server.apiUrl, GH_TOKEN: token };
  const { call, texts, git, dir } = await setUp({ "shop/shop/views.py": "" }, variables);
  await git("remote", "add", "origin", repository);
  await call(["rules", "learn", "shop"]);
  expect((await call(["rules", "add", added, "shop", "--path", "shop/*.py"])).stdout).toContain("runs of shop/ alone");
  for (const file of ["shop/views.py", join(dir, "shop/shop/views.py")])
    expect(await texts(["shop", "--for", file])).toEqual([learned, added]);
  expect(await texts(["shop", "--for", "manage.py"])).toEqual([]);
});
