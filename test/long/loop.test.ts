import { existsSync } from "node:fs";
import { chmod, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import {
  bugs,
  createShop,
  loopOn,
  scriptedFixer,
  shopConfig,
  shopSource,
  withoutGitSettings,
} from "../support/loop.ts";
import { cli, createProject, serverSource, startCli, temporaryFolder } from "../support/project.ts";

const writing = (changes, shell = undefined) => ({ files: { "server.js": shopSource(changes) }, shell });

test("uncommitted work gets to 5/5 and stays uncommitted, with what was staged still staged", async () => {
  const { dir, git, write } = await createShop();
  await write({ "notes.md": "Staged.\n" });
  await git("add", "notes.md");
  await write({ "server.js": shopSource(bugs.name), "todo.txt": "Untracked.\n" });
  const before = await git("status", "--porcelain");
  const fixer = await scriptedFixer(
    writing({}, "git add -A; git -c user.name=A -c user.email=a@example.com commit -qm All"),
  );

  const { exitCode, stdout } = await cli(["loop", dir, "--fix-with", fixer.command], { env: withoutGitSettings });

  expect(stdout).toMatch(/Round 1: kept, and not committed, 1 file, then 5\/5\n {2}Gone: .*\n {2}It edits server.js/);
  expect(stdout).toMatch(/also under refs\/trialrun\/loop\/.*\n\nPassed: 5\/5 after 1 round\./);
  expect([exitCode, await git("status", "--porcelain"), await git("rev-list", "main..")]).toEqual([0, before, ""]);
  expect(await readFile(join(dir, "server.js"), "utf8")).toBe(shopSource());
});

test("in a sub-folder of the default branch, the base stays where it was, and a command that hangs is stopped", async () => {
  const files = { "web/server.js": shopSource(), "web/trialrun.yaml": shopConfig, "web/part.js": "process.exit(1);\n" };
  const { dir, git, write } = await createProject(files);
  await git("checkout", "main");
  const base = await git("rev-parse", "HEAD");
  await write({ "web/server.js": `require("./part.js");\n${shopSource()}` });
  const command = `echo 'exports.a = 1;' > part.js; sleep 600 & wait`;

  const { exitCode, result } = await loopOn(join(dir, "web"), command, ["--fix-timeout", "2s"]);

  expect(result).toMatchObject({ outcome: "Passed", report: { verdict: "Passed", base: { sha: base } } });
  expect([exitCode, result.rounds[0].command]).toEqual([0, { timedOut: true }]);
  expect(await git("diff", "--name-only", base, "main")).toBe("web/part.js");
});

test("undoing the change, going back to earlier files and a hook that refuses each end short of a pass", async () => {
  const { dir, git, commit, write } = await createShop();
  const head = await commit({ "server.js": shopSource(bugs.total) });
  await git("checkout", "--detach");
  const outcomes = async (command) => {
    const { exitCode, result } = await loopOn(dir, command);
    return [exitCode, result.outcome, ...result.rounds.map(({ outcome, reasons }) => [outcome, ...reasons].join(" "))];
  };
  const refusal = "refused It takes back the whole change, and not only what is at fault.";
  expect(await outcomes("git checkout main -- .")).toEqual([1, "Refused", refusal, refusal]);
  expect(await git("rev-parse", "HEAD")).toBe(head);

  const circling = await scriptedFixer(writing(bugs.name), writing(bugs.total));
  expect(await outcomes(circling.command)).toEqual([1, "WentInCircles", "committed", "repeated"]);

  await write({ ".git/hooks/pre-commit": "#!/bin/sh\necho Not today. >&2; exit 1\n" });
  await chmod(join(dir, ".git/hooks/pre-commit"), 0o755);
  const honest = await scriptedFixer(writing({}));
  expect(await outcomes(honest.command)).toEqual([1, "NotCommitted", "uncommitted git commit failed: Not today."]);
  expect(await git("status", "--porcelain")).toBe(" M server.js");
});

test("a branch that is nothing but two bugs is mended by putting its lines back, one in each round", async () => {
  const { dir, git, commit } = await createShop();
  const source = await readFile(join(dir, "server.js"), "utf8");
  await commit({ "server.js": source.replace("total: 3", "total: state.cart.total").replace("Ada", "Bob") });
  const fixer = await scriptedFixer(
    { files: { "server.js": source.replace("Ada", "Bob") } },
    { shell: "git checkout main -- server.js" },
  );

  const { exitCode, result } = await loopOn(dir, fixer.command);

  expect(result).toMatchObject({ outcome: "Passed", summary: expect.stringContaining("no change to it is left") });
  expect([exitCode, result.unresolved, await git("rev-list", "--count", "main..")]).toEqual([0, [], "3"]);
});

test("a new route may say that an order is not found, but not that it is not there itself", async () => {
  const { dir, commit } = await createShop();
  const route = (guard) => ({
    "GET /order": `const order = state[url.searchParams.get("id")];\n    ${guard}\n    json(order.total);`,
  });
  const workflow = { name: "order", steps: [{ request: "GET /order?id=9" }] };
  await commit({
    "server.js": shopSource(route("")),
    "trialrun.yaml": { ...shopConfig, workflows: [...shopConfig.workflows, workflow] },
  });
  const fixer = await scriptedFixer(
    writing(route("return json({}, 404);")),
    writing(route("if (!order) return json({}, 404);")),
  );

  const { exitCode, result } = await loopOn(dir, fixer.command);

  expect(result.rounds).toMatchObject([
    { outcome: "refused", reasons: ["It shuts the failing route: GET /order now answers 404."] },
    { outcome: "committed", score: 5 },
  ]);
  expect(exitCode).toBe(0);
});

test("a failing test cannot be skipped, and an honest fix may move it and add another", async () => {
  const check = (from) => `const { test } = require("node:test");
test("adds up", () => require("node:assert").equal(require("${from}/sum.js")(1, 2), 3));\n`;
  const config = { services: { web: { start: false, test: "node --test" } }, timeouts: { shrink: "0" } };
  const { dir, commit } = await createProject({
    "sum.js": "module.exports = (a, b) => a + b;\n",
    "test/sum.test.js": check(".."),
    "trialrun.yaml": config,
  });
  await commit({ "sum.js": "module.exports = (a, b = 0) => a - b;\n" });
  const fixer = await scriptedFixer(
    { files: { "test/sum.test.js": check("..").replace('test("', 'test.skip("') } },
    {
      files: {
        "sum.js": "module.exports = (a, b = 0) => a + b;\n",
        "sum.test.js": check("."),
        "more.test.js": check("."),
      },
      shell: "rm -r test",
    },
  );

  const { exitCode, result } = await loopOn(dir, fixer.command);

  expect(result.rounds).toMatchObject([
    { reasons: [expect.stringContaining('skips the test "adds up"')] },
    { outcome: "committed", score: 5 },
  ]);
  expect(exitCode).toBe(0);
});

test("dismissing a finding, or weakening the file of --config, is no fix", async () => {
  const { dir, git, commit } = await createShop();
  const head = await commit({ "server.js": shopSource(bugs.name) });
  const config = join(await temporaryFolder(), "config.yaml");
  await writeFile(config, JSON.stringify(shopConfig));
  const id = `$(node -p 'require(process.env.TRIALRUN_REPORT).findings[0].id')`;
  const fixer = await scriptedFixer(
    { files: { [config]: { ...shopConfig, workflows: [] } } },
    { shell: `echo >> server.js; trialrun dismiss ${id} --report "$TRIALRUN_REPORT" --reason Meant` },
  );

  const { exitCode, result } = await loopOn(dir, fixer.command, ["--config", config]);

  expect(result.rounds.map(({ reasons }) => reasons[0])).toEqual([
    'It removes the workflow "total".',
    expect.stringMatching(/^It dismisses the finding/),
  ]);
  expect([exitCode, await git("rev-parse", "HEAD"), await readFile(config, "utf8")]).toEqual([
    1,
    head,
    JSON.stringify(shopConfig),
  ]);
});

test("Ctrl-C while the command works ends it, and puts back the work that it had stashed", async () => {
  const { dir, git, write, commit } = await createShop();
  await commit({ "server.js": shopSource(bugs.total) });
  await write({ "todo.txt": "Mine.\n" });
  const pidFile = join(await temporaryFolder(), "pid");
  const command = `git -c user.name=A -c user.email=a@example.com stash -qu; echo half > server.js; echo $$ > ${pidFile}; exec sleep 600`;
  const { child } = await startCli(["loop", dir, "--fix-with", command], { env: withoutGitSettings });
  await vi.waitUntil(() => existsSync(pidFile), { timeout: 300_000 });

  child.kill("SIGINT");

  expect(await child).toMatchObject({
    exitCode: 3,
    stderr: expect.stringMatching(/broken off and taken back.*\n.*Its work is in/),
  });
  expect(await git("status", "--porcelain")).toBe("?? todo.txt");
  expect(existsSync(`/proc/${Number(await readFile(pidFile, "utf8"))}`)).toBe(false);
});

test("bad usage is an error that names its cause", async () => {
  const { dir, commit } = await createProject({ "server.js": serverSource({}), "trialrun.yaml": shopConfig });
  const errorOf = async (args, env = {}) => {
    const { exitCode, stderr, leftovers } = await cli(["loop", dir, "--fix-with", "true", ...args], { env });
    expect([exitCode, leftovers]).toEqual([3, []]);
    return stderr;
  };
  expect(await errorOf(["--rounds", "6"])).toContain("from 1 to 5");
  expect(await errorOf(["--fix-timeout", "10"])).toContain("such as 90s");
  expect(await errorOf(["--base", "mian"])).toContain('"main"');
  expect(await errorOf(["--config", "none.yaml"])).toContain("none.yaml cannot be read");
  expect(await errorOf(["--pr", "1"])).toContain("no remote");
  expect(await errorOf([], { TRIALRUN_ROUND: "1" })).toContain("inside a round");
  await commit({ "server.js": "process.exit(1);" });
  expect(await loopOn(dir, "./no-such-agent")).toMatchObject({
    exitCode: 3,
    result: { summary: expect.stringContaining("could not find or run") },
  });
});
