import { mkdtemp, rm, symlink } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { createProject, temporaryFolder } from "../support/project.ts";
import { wordsInShell } from "../support/shell.ts";
import { expectToFindPlantedBug } from "./planted-bug.ts";
import { asUser, commitWorkingTree, installedAt } from "./user.ts";

const scratch = await mkdtemp(join(tmpdir(), "test-install-"));
afterAll(() => rm(scratch, { recursive: true, force: true }));

const prefix = join(scratch, "a prefix");
const command = join(prefix, "bin/trialrun");
const trialrun = installedAt(command, scratch);

beforeAll(async () => {
  const repository = join(scratch, "trialrun");
  await commitWorkingTree(repository);
  const url = `git+${pathToFileURL(repository)}`;
  await asUser({
    cwd: scratch,
    env: { npm_config_allow_scripts: "trialrun" },
  })`npm install --global --prefix ${prefix} ${url}`;
  await rm(repository, { recursive: true });
});

test("installed globally from a git URL, it finds a bug in another repository", () => expectToFindPlantedBug(trialrun));

test("it has its skill and its schema, and serves MCP", async () => {
  expect((await trialrun(["skill", "print"])).stdout).toContain("name: trialrun");
  expect(JSON.parse((await trialrun(["schema"])).stdout).title).toBe("trialrun.yaml");

  const project = await createProject({ "index.html": "<h1>Hi</h1>" });
  const client = new Client({ name: "test", version: "1" });
  onTestFinished(() => client.close());
  await client.connect(new StdioClientTransport({ command, args: ["mcp", project.dir] }));
  expect((await client.listTools()).tools.map(({ name }) => name)).toContain("graph");
});

test("with no Chromium, the cure is a command that downloads it to where a run looks", async () => {
  const [PATH, browsers] = [await temporaryFolder(), await temporaryFolder()];
  await symlink(process.execPath, join(PATH, "node"));
  const env = { PATH, PLAYWRIGHT_BROWSERS_PATH: browsers, TRIALRUN_CHROMIUM: "" };
  const { stdout } = await trialrun(["doctor"], { env });
  const [program, ...args] = wordsInShell(/download one with: (.*)/.exec(stdout)[1]);
  expect(args[0]).toContain(prefix);
  const plan = await asUser(program, [...args, "--dry-run"], { env });
  expect(plan.stdout).toContain(join(browsers, "chromium-"));
});
