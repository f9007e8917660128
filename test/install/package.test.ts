import { mkdtemp, readdir, readFile, rm, symlink } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { reportSchema } from "../../crds/report.ts";
import { configWith, createProject, serverSource, temporaryFolder } from "../support/project.ts";
import { wordsInShell } from "../support/shell.ts";
import { asUser, commitWorkingTree, type Installation, installFromGit, installTarball } from "./installations.ts";

const scratch = await mkdtemp(join(tmpdir(), "test-install-"));
const installed: Record<string, Installation> = {};

beforeAll(async () => {
  const repository = join(scratch, "trialrun");
  await commitWorkingTree(repository);
  [installed.tarball, installed.git] = await Promise.all([
    installTarball(repository, join(scratch, "a project")),
    installFromGit(repository, join(scratch, "a prefix")),
  ]);
  await rm(repository, { recursive: true });
});
afterAll(() => rm(scratch, { recursive: true, force: true }));

const trialrun = (from: string, args: string[], { cwd = scratch, env = {} } = {}) =>
  asUser(installed[from].command, args, {
    cwd,
    env: { XDG_DATA_HOME: scratch, XDG_CACHE_HOME: scratch, TRIALRUN_MODEL: "", ...env },
    reject: false,
  });

const shop = (total: string) =>
  serverSource(
    { "GET /": 'html("<p>Total: " + total([2, 3]) + "</p>")' },
    `function total(prices) { return ${total}; }`,
  );
const sound = shop("prices.reduce((sum, price) => sum + price)");
const brokenShop = () =>
  createProject(
    { "server.js": sound, "trialrun.yaml": configWith([{ visit: "/" }, { expect: { text: "Total: 5" } }]) },
    { "server.js": shop("prices.items.length") },
  );

test.for(["tarball", "git"])("installed from the %s, it finds a bug in another repository", async (from) => {
  const [project, out] = [await brokenShop(), await temporaryFolder()];
  const run = await trialrun(from, ["run", "--base", "main", "--json", "--out", out], { cwd: project.dir });
  expect(run.exitCode, run.stderr).toBe(1);
  const report = reportSchema.parse(JSON.parse(run.stdout));
  expect(report).toMatchObject({
    verdict: "Failed",
    isolation: { isolated: true },
    reach: { method: "measured" },
  });
  const [finding] = report.findings;
  expect(finding).toMatchObject({ attribution: "introduced", blocking: true, location: { file: "server.js" } });

  await project.write({ "server.js": sound });
  const replay = await trialrun(from, ["replay", join(out, finding.reproduction), project.dir]);
  expect(replay.exitCode, replay.stderr).toBe(0);
  expect((await trialrun(from, ["graph", "callers", "total", project.dir])).stdout).toContain("server.js");
});

test("the package holds the command and the licences of what it bundles, and nothing that only pods run", async () => {
  for (const { packageDir } of Object.values(installed)) {
    expect(await readdir(join(packageDir, "dist"))).toEqual(["THIRD-PARTY-NOTICES.txt", "bundles", "cli"]);
    const libraries = (await readdir(join(packageDir, "node_modules"))).filter((name) => name !== ".bin");
    expect(libraries, "What can be bundled is a devDependency").toEqual([
      "@vscode",
      "playwright-core",
      "web-tree-sitter",
    ]);
    const notices = await readFile(join(packageDir, "dist/THIRD-PARTY-NOTICES.txt"), "utf8");
    expect(notices).toMatch(/^commander \S+ \(MIT\)\n\n[^-]*Copyright/m);
  }
});

test("the skill, the MCP server and the schema are found in the package", async () => {
  const project = await createProject({ "index.html": "<h1>Hi</h1>", ".gitignore": "node_modules" });
  expect((await trialrun("git", ["skill", "print"])).stdout).toContain("name: trialrun");

  const client = new Client({ name: "test", version: "1" });
  onTestFinished(() => client.close());
  await client.connect(new StdioClientTransport({ command: installed.git.command, args: ["mcp", project.dir] }));
  expect((await client.listTools()).tools.map(({ name }) => name)).toContain("graph");

  await symlink(dirname(installed.tarball.packageDir), join(project.dir, "node_modules"));
  await trialrun("tarball", ["init", project.dir]);
  const [, schema] = /^# yaml-language-server: \$schema=(\.\/.*)/.exec(
    await readFile(join(project.dir, "trialrun.yaml"), "utf8"),
  );
  expect(JSON.parse(await readFile(join(project.dir, schema), "utf8")).title).toBe("trialrun.yaml");
});

test("with no Chromium, the cure is a command that downloads it to where a run looks", async () => {
  const [PATH, browsers] = [await temporaryFolder(), await temporaryFolder()];
  await symlink(process.execPath, join(PATH, "node"));
  const env = { PATH, PLAYWRIGHT_BROWSERS_PATH: browsers, TRIALRUN_CHROMIUM: "" };
  const { stdout } = await trialrun("git", ["doctor"], { env });
  const [program, ...args] = wordsInShell(/download one with: (.*)/.exec(stdout)[1]);
  expect(args[0]).toContain(installed.git.packageDir);
  const plan = await asUser(program, [...args, "--dry-run"], { env });
  expect(plan.stdout).toContain(join(browsers, "chromium-"));
});
