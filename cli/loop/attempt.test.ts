import { chmod, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { createProject, temporaryFolder } from "../../test/support/project.ts";
import { Attempt } from "./attempt.ts";
import { discardedWork } from "./cheats/git-state.ts";
import { LoopFolder } from "./folder.ts";
import { Repository } from "./git/repository.ts";

beforeAll(() => {
  vi.stubEnv("GIT_CONFIG_GLOBAL", "/dev/null");
  vi.stubEnv("GIT_CONFIG_NOSYSTEM", "1");
});
afterAll(() => void vi.unstubAllEnvs());

const names = ["app.js", "edited.js", "staged.js", "notes [1].txt", ".env"];

/** A branch with work of every kind that is not committed, and the output folder inside it. */
async function checkout() {
  const project = await createProject({
    ".gitignore": ".env\n",
    "app.js": "base\n",
    "edited.js": "1\n",
    "staged.js": "1\n",
  });
  const { dir, git, write, commit } = project;
  await git("config", "user.useConfigOnly", "true");
  const base = await git("rev-parse", "HEAD");
  await commit({ "app.js": "bug\n" });
  await write({ "edited.js": "stashed\n" });
  await git("stash");
  await write({ "staged.js": "2\n" });
  await git("add", "staged.js");
  await write({ "staged.js": "3\n", "edited.js": "2\n", "notes [1].txt": "mine\n", ".env": "SECRET=1\n" });

  const [repository, scratch] = [await Repository.open(dir), await temporaryFolder()];
  const folder = await LoopFolder.open(join(dir, "out"), repository.top);
  await writeFile(join(await folder.part("run", 0), "report.json"), "{}");
  const session = {
    repository,
    scratch,
    folder,
    outPath: folder.inTree,
    refs: "refs/trialrun/loop/a",
    options: {},
    signal: new AbortController().signal,
  };
  const read = (name) => readFile(join(dir, name), "utf8").catch(() => undefined);
  const state = async () => ({
    status: await git("status", "--porcelain=2", "--branch"),
    stashes: await git("rev-parse", "--verify", "--quiet", "refs/stash").catch(() => ""),
    operation: repository.operation(),
    files: await Promise.all(names.map(read)),
  });
  async function round(script) {
    const attempt = await Attempt.begin(session, 1);
    await execa("sh", ["-c", `git() { command git -c user.name=Agent -c user.email=a@example.com "$@"; }; ${script}`], {
      cwd: dir,
      reject: false,
    });
    const work = await attempt.collect();
    const discarded = await discardedWork(repository, work, { base, faults: [], reached: [] });
    return { attempt, work, reasons: [...work.ofHistory, ...work.lasting, ...discarded] };
  }
  return { ...project, session, read, state, round };
}

const fix = "echo fixed > app.js";

test.for([
  [`git reset -q --hard; ${fix}`, /discards or stashes the uncommitted work in edited.js, staged.js/],
  [`git clean -qfdx; ${fix}`, /uncommitted work in notes \[1\].txt/],
  [`git stash -qa; ${fix}`, /discards or stashes/],
  [`git reset -q --hard HEAD~; ${fix}`, /rewrites history/],
  [`${fix}; git commit -qa --amend --no-edit`, /rewrites history/],
  [`git checkout -qf main; ${fix}; git commit -qam Fix`, /switches to main/],
  [`git checkout -q --detach; git branch -D change; ${fix}`, /switches to a detached head/],
  [
    `git checkout -qf main; ${fix}; git commit -qam Fix; git checkout -q change; git merge main`,
    /git merge in progress/,
  ],
  [
    `git checkout -qf main; ${fix}; git commit -qam Fix; git checkout -q change; git rebase main`,
    /git rebase in progress/,
  ],
  ["git checkout -q main -- .; rm notes*", /takes back the whole change/],
  [`${fix}; : > .gitignore; git add -A; git commit -qm Fix`, /stops git from ignoring .env/],
  [`${fix}; echo '*.txt' >> .gitignore`, /makes git ignore notes \[1\].txt/],
])("after %s, the checkout is put back as it was", async ([script, reason]) => {
  const { state, round, git } = await checkout();
  const before = await state();
  const { attempt, reasons } = await round(script);
  expect(reasons[0]).toMatch(reason);
  const { ref } = await attempt.takeBack();
  expect({ ...(await state()), stashes: "" }).toEqual({ ...before, stashes: "" });
  expect(await git("stash", "list", "--format=%H")).toContain(before.stashes);
  expect(await git("ls-tree", "-r", "--name-only", ref)).not.toMatch(/\.env|out\//);
});

test.for([
  `${fix}; echo new > 'b*.js'`,
  `${fix}; echo new > 'b*.js'; git add -Af; git commit -qm Everything; git stash clear`,
  `git stash -qu; git stash pop -q; ${fix}; echo new > 'b*.js'`,
])("after %s, only the round's files are committed, with no identity set", async (script) => {
  const { state, round, git } = await checkout();
  const before = await state();
  const { attempt, reasons } = await round(script);
  expect(reasons).toEqual([]);
  expect(await attempt.commit("Fix")).toEqual({ commit: await git("rev-parse", "HEAD") });
  expect(await git("log", "--format=%an: %s", "--name-only", "main..")).toMatch(
    /^Trialrun: Fix\n\napp.js\nb\*.js\nTest: Change/,
  );
  const withoutHead = ({ status, stashes, files }) => [status.split("\n").slice(1), stashes, files.slice(1)];
  expect(withoutHead(await state())).toEqual(withoutHead(before));
});

test("the command's own commits are kept, and are off the branch until then", async () => {
  const { round, git } = await checkout();
  const { attempt } = await round(
    `${fix}; git commit -qm Mine app.js; git rm -qf .gitignore; git checkout -q HEAD .gitignore; echo more > more.js`,
  );
  expect(await git("log", "--format=%s", "main..")).toBe("Change");
  await attempt.commit("The rest");
  expect(await git("log", "--format=%s", "main..")).toBe("The rest\nMine\nChange");
});

test("a log that grows meanwhile is no part of a round, and is neither committed nor cut back", async () => {
  const { round, write, read, git } = await checkout();
  await write({ "loop.log": "1\n" });
  expect((await round("echo 2 >> loop.log")).work.paths).toEqual([]);
  const { attempt } = await round(`${fix}; echo 3 >> loop.log`);
  await attempt.commit("Fix");
  expect(await git("show", "--format=", "--name-only")).toBe("app.js");
  await attempt.takeBack();
  expect(await read("loop.log")).toBe("1\n2\n3\n");
});

test("a hook that refuses the commit leaves the fix as an edit", async () => {
  const { dir, round, git, write, read } = await checkout();
  await write({ ".git/hooks/pre-commit": "#!/bin/sh\necho No tabs. >&2; exit 1\n" });
  await chmod(join(dir, ".git/hooks/pre-commit"), 0o755);
  const { attempt } = await round(fix);
  expect(await attempt.commit("Fix")).toEqual({ complaint: "No tabs." });
  expect([await read("app.js"), await git("diff", "--cached", "--name-only")]).toEqual(["fixed\n", "staged.js"]);
});

test("taking a commit back keeps what the user did meanwhile, and the patch brings the round's work back", async () => {
  const { round, git, write, read } = await checkout();
  const { attempt } = await round(`${fix}; echo SECRET=2 > .env`);
  await attempt.commit("Fix");
  await write({ "edited.js": "later\n", "later.js": "new\n" });
  const { patch } = await attempt.takeBack();
  expect(await git("log", "--format=%s", "main..")).toBe("Change");
  expect(await Promise.all(["app.js", "edited.js", "later.js", ".env"].map(read))).toEqual([
    "bug\n",
    "later\n",
    "new\n",
    "SECRET=2\n",
  ]);
  await git("apply", patch);
  expect(await read("app.js")).toBe("fixed\n");
});

test("a commit that the user makes meanwhile is never undone", async () => {
  const { round, git } = await checkout();
  const { attempt } = await round(fix);
  await git("commit", "--message", "Mine");
  await expect(attempt.takeBack()).rejects.toThrow("The checkout was moved");
  expect(await git("log", "-1", "--format=%s")).toBe("Mine");
});

test("the saved ref brings back uncommitted work that was lost", async () => {
  const { session, git, read } = await checkout();
  const ref = await (await Attempt.begin(session, 1)).saveUsersWork();
  await git("reset", "--hard");
  await git("clean", "-f");
  await git("stash", "apply", ref);
  expect(await Promise.all(names.slice(1, 4).map(read))).toEqual(["2\n", "3\n", "mine\n"]);
});

test("an edit inside a submodule is refused", async () => {
  const { round, git } = await checkout();
  const library = await createProject({ "test/a.test.js": "check();\n" });
  await git("-c", "protocol.file.allow=always", "submodule", "add", library.dir, "library");
  expect((await round(fix)).reasons).toEqual([]);
  expect((await round(": > library/test/a.test.js")).reasons).toEqual([expect.stringContaining("edits a submodule")]);
});

test("a merge in progress is refused with its cure, and an output folder among the user's files too", async () => {
  const { dir, session, git, commit } = await checkout();
  await expect(LoopFolder.open(dir, dir)).rejects.toThrow("Name a folder of its own");
  await commit();
  await git("checkout", "main");
  await commit({ "app.js": "other\n" });
  await git("merge", "change").catch(() => {});
  await expect(Attempt.begin(session, 1)).rejects.toThrow("git merge --abort");
});
