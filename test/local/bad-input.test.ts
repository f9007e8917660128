import { existsSync } from "node:fs";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { cli, createProject, startCli, temporaryFolder } from "../support/project.ts";

const tool = (text) => ({ "tool.js": `console.log(${JSON.stringify(text)})` });
const config = { workflows: [{ name: "greets", steps: [{ run: "node tool.js", expect: { stdout: "hello" } }] }] };
const working = () => createProject({ ...tool("hello"), "trialrun.yaml": config }, tool("hello, world"));

describe("bad input ends with exit code 3, names the cause and leaves nothing behind", () => {
  test.each([
    ["a folder that does not exist", (dir) => [join(dir, "none"), "--base", "main"], /none is not a folder/],
    ["an unknown base", (dir) => [dir, "--base", "mian"], /"mian" is not a branch.*Did you mean "main"\?/],
    ["an unknown commit", (dir) => [dir, "--base", "main", "--head", "f".repeat(40)], /"f{40}" is not a branch/],
    ["a ref that looks like an option", (dir) => [dir, "--base=--output=x"], /"--output=x" is not a branch/],
    ["a missing config file", (dir) => [dir, "--config", "none.yaml"], /none.yaml cannot be read/],
    ["a file as the output folder", (dir) => [dir, "--out", join(dir, "tool.js")], /not a folder that can be written/],
    ["a URL as a download host", (dir) => [dir, "--allow-download", "https://a.example/"], /takes a host/],
    ["a misspelt option", (dir) => [dir, "--bsae", "main"], /Did you mean --base/],
  ])("%s", async (_, argumentsFor, message) => {
    const { dir } = await working();
    const result = await cli(["run", ...argumentsFor(dir)]);
    expect(result).toMatchObject({ exitCode: 3, stdout: "", stderr: expect.stringMatching(message), leftovers: [] });
  });

  test("a folder that is no repository", async () => {
    const result = await cli(["run", await temporaryFolder(), "--base", "main"]);
    expect(result).toMatchObject({
      exitCode: 3,
      stderr: expect.stringContaining("not in a git repository"),
      leftovers: [],
    });
  });

  test("branches with no commit in common", async () => {
    const project = await working();
    await project.git("checkout", "--orphan", "other");
    await project.commit();
    expect((await project.run()).report).toMatchObject({ verdict: "Error", reason: "NoMergeBase" });
  });

  test("a config with misspelt keys", async () => {
    const { dir } = await createProject(
      { "trialrun.yaml": "services:\n  web:\n    strat: x\nworkflow: []\n" },
      tool("a"),
    );
    const { exitCode, stderr, leftovers } = await cli(["run", dir]);
    expect(stderr).toContain('trialrun.yaml:3: services.web.strat is not a known key. Did you mean "start"?');
    expect(stderr).toContain('trialrun.yaml:4: workflow is not a known key. Did you mean "workflows"?');
    expect({ exitCode, leftovers }).toEqual({ exitCode: 3, leftovers: [] });
  });

  test("both trialrun.yaml and trialrun.yml", async () => {
    const project = await createProject({ "trialrun.yaml": config, "trialrun.yml": config }, tool("a"));
    expect((await project.run()).report).toMatchObject({
      reason: "InvalidConfig",
      summary: expect.stringContaining("Keep one"),
    });
  });
});

test("a branch name that is long, non-ASCII and full of shell characters is only a name", async () => {
  const project = await working();
  const name = `fix/größe-日本語-$(touch\${IFS}owned);\`id\`&|'"<>#${"x".repeat(150)}`;
  await project.git("checkout", "-b", name);
  await project.commit();
  await project.git("checkout", "main");
  const { report } = await project.run(["--head", name], { cwd: project.dir });
  expect(report).toMatchObject({ verdict: "Passed", head: { label: name } });
  expect(existsSync(join(project.dir, "owned"))).toBe(false);
});

test("trialrun.yml with a BOM and CRLF runs like a clean file", async () => {
  const saved = `\uFEFFservices: {web: {env: {N: 1.10, ON: true}}}\n${stringify(config)}`.replaceAll("\n", "\r\n");
  const script = { "tool.js": 'console.log(process.env.N + process.env.ON === "1.10true" ? "hello" : "no")' };
  const project = await createProject({ ...script, "trialrun.yml": saved }, { "notes.txt": "changed" });
  expect((await project.run()).report.ran.workflows).toMatchObject([
    { name: "greets", head: "passed", base: "passed" },
  ]);
});

test("the checkout is not touched, and output inside it is no part of the change", async () => {
  const project = await working();
  await project.write({ "untracked.txt": "new" });
  const state = async () => ({
    index: await readFile(join(project.dir, ".git/index")),
    files: await readdir(project.dir, { recursive: true }),
  });
  const before = await state();
  const { report, stdout, read, leftovers } = await project.run();
  expect(report.verdict).toBe("Passed");
  expect(await read("report.json")).toBe(`${stdout}\n`);
  expect(await state()).toEqual(before);
  expect(leftovers).toEqual([]);

  const unchanged = await createProject({ ...tool("hello"), "trialrun.yaml": config }, { "out/report.json": "{}" });
  const rerun = await cli(["run", unchanged.dir, "--json", "--out", join(unchanged.dir, "out")]);
  expect(JSON.parse(rerun.stdout)).toMatchObject({ verdict: "Skipped", reason: "NothingChanged" });
});

async function processesWith(marker) {
  const pids = (await readdir("/proc")).filter((name) => /^\d+$/.test(name));
  const commands = await Promise.all(pids.map((pid) => readFile(`/proc/${pid}/cmdline`, "utf8").catch(() => "")));
  return commands.filter((command) => command.includes(marker));
}

describe.each([[[]], [["--no-isolation"]]])("with options %j", (options) => {
  test.each([
    ["a build", (command) => ({ services: { web: { build: command } } })],
    [
      "a browser step",
      (command) => ({
        services: {
          web: {
            start: `node -e 'require("http").createServer(() => require("child_process").exec(process.env.IDLE)).listen(process.env.PORT)'`,
            env: { IDLE: command },
          },
        },
        timeouts: { step: "5m" },
      }),
    ],
  ])("Ctrl-C during %s ends every process and removes every file", async (_, configFor) => {
    const marker = `600.${Math.floor(Math.random() * 1e9)}`;
    const project = await createProject(
      { "trialrun.yaml": configFor(`setsid sleep ${marker} & sleep ${marker}`) },
      tool("a"),
    );
    const { child, leftovers } = await startCli(["run", project.dir, ...options]);
    await expect.poll(() => processesWith(marker), { timeout: 120_000 }).not.toEqual([]);
    child.kill("SIGINT");
    expect(await child).toMatchObject({
      exitCode: 3,
      stderr: expect.stringContaining("stopped before it had a verdict"),
    });
    await expect.poll(() => processesWith(marker), { timeout: 30_000 }).toEqual([]);
    expect(await leftovers()).toEqual([]);
  });
});
