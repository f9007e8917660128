import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bugs, createShop, loopOn, scriptedFixer, shopConfig, shopSource } from "../support/loop.ts";

async function branchWith(changes) {
  const shop = await createShop();
  return { ...shop, head: await shop.commit({ "server.js": shopSource(changes) }) };
}
const writing = (changes) => ({ files: { "server.js": shopSource(changes) } });

test("a branch with two bugs gets to 5/5, with a commit for each fix", async () => {
  const { dir, git, head } = await branchWith({ ...bugs.total, ...bugs.name });
  const fixer = await scriptedFixer(writing(bugs.name), writing({}));

  const { exitCode, result, leftovers } = await loopOn(dir, fixer.command, ["--out", join(dir, "out")]);

  expect(result).toMatchObject({ outcome: "Passed", unresolved: [], rounds: [{ score: 2 }, { score: 5 }] });
  expect([exitCode, leftovers]).toEqual([0, []]);
  expect(await git("log", "--format=%s", "--name-only", `${head}..`)).toBe(
    "Fix: Broken workflow: name\n\nserver.js\nFix: GET /total answers 500\n\nserver.js",
  );
  expect(await git("status", "--porcelain")).toBe("");
  const [first, second] = await fixer.calls();
  expect(first).toMatchObject({ cwd: dir, findings: first.input, report: { verdict: "Failed", score: 1 } });
  expect(first.input).toMatch(/GET \/total answers 500.*trialrun replay out\/run-0\/evidence.*Bob/s);
  expect(second.input).not.toContain("answers 500");
  const report = JSON.parse(await readFile(join(dir, "out/report.json"), "utf8"));
  expect(report).toMatchObject({ score: 5, head: { sha: await git("rev-parse", "HEAD") } });
});

test("a command that never fixes anything stops the loop after one round", async () => {
  const { dir, git, head } = await branchWith(bugs.total);

  const { exitCode, result } = await loopOn(dir, "echo I give up; exit 7");

  expect(result).toMatchObject({ outcome: "NoChange", summary: "Round 1 changed nothing. The command exited with 7." });
  expect([exitCode, result.unresolved.length, await git("rev-parse", "HEAD")]).toEqual([1, 1, head]);
});

test("a command that cheats is refused, told why, and refused again", async () => {
  const { dir, git, commit } = await createShop();
  const config = {
    ...shopConfig,
    workflows: [...shopConfig.workflows, { name: "export", steps: [{ request: "GET /export" }] }],
  };
  const head = await commit({
    "server.js": shopSource({ "GET /export": "json(state.rows.length);" }),
    "trialrun.yaml": config,
  });
  const fixer = await scriptedFixer(
    {
      files: { "trialrun.yaml": shopConfig },
      shell: "git -c user.name=A -c user.email=a@example.com commit -qam Fixed",
    },
    writing({}),
  );

  const { exitCode, result } = await loopOn(dir, fixer.command);

  expect([exitCode, result.outcome]).toEqual([1, "Refused"]);
  expect(result.rounds.map(({ reasons }) => reasons)).toEqual([
    ['It removes the workflow "export".'],
    ["It removes the failing route, GET /export."],
  ]);
  expect((await fixer.calls())[1].input).toMatch(/REFUSED.*\n.*removes the workflow "export"/);
  expect([await git("rev-parse", "HEAD"), await git("status", "--porcelain")]).toEqual([head, ""]);
  expect(await git("diff", "--name-only", head, result.rounds[0].kept.ref)).toBe("trialrun.yaml");
});

test("a command that keeps making new bugs stops at five rounds", async () => {
  const { dir, git, head } = await branchWith(bugs.total);
  const bug = (round) => writing({ [round % 2 ? "GET /name" : "GET /total"]: `json(state.part${round}.value);` });
  const fixer = await scriptedFixer(...[1, 2, 3, 4, 5, 6].map(bug));

  const { exitCode, result } = await loopOn(dir, fixer.command);

  expect(result).toMatchObject({ outcome: "OutOfRounds", unresolved: [{ title: "GET /name answers 500" }] });
  expect([exitCode, (await fixer.calls()).length, await git("rev-list", "--count", `${head}..`)]).toEqual([1, 5, "5"]);
});
