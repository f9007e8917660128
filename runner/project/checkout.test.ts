import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import { describe, expect, test } from "vitest";
import { cloneOf, filesOf, gitIn, openCheckout, stateOf } from "../../test/support/checkouts.ts";
import { createProject, temporaryFolder } from "../../test/support/project.ts";
import { defaultBranchOf } from "./refs.ts";

const sourcesOf = async (dir: string, head?: string, base?: string) =>
  (await openCheckout(dir)).sources(head, base, []);

async function sidesOf(dir: string, head?: string, base?: string) {
  const sources = await sourcesOf(dir, head, base);
  return { head: await filesOf(sources.head), base: await filesOf(sources.base) };
}

/** The branch "change" has edited a.txt, and main, which is checked out, has moved on. */
async function origin() {
  const project = await createProject({ "a.txt": "old", "lib/b.txt": "b" });
  await project.commit({ "a.txt": "new" });
  await project.git("checkout", "--quiet", "main");
  await project.commit({ "later.txt": "later" });
  return project;
}
const change = { head: { "a.txt": "new", "lib/b.txt": "b" }, base: { "a.txt": "old", "lib/b.txt": "b" } };

describe("the default branch", () => {
  const defaultOf = (cwd: string, env = {}) => defaultBranchOf({ cwd }, env);

  test.each(["origin", "github"])("is the HEAD of the remote %s, whatever else there is", async (remote) => {
    const project = await origin();
    await project.git("checkout", "--quiet", "-b", "stable");
    const clone = await cloneOf(project.dir, "--origin", remote);
    await gitIn(clone, "branch", "main");
    expect(await defaultOf(clone)).toBe(`${remote}/stable`);
  });

  test.each(["master", "trunk", "develop"])("may be %s, with no remote", async (name) => {
    const project = await createProject({});
    await project.git("branch", "--move", "main", name);
    expect(await defaultOf(project.dir)).toBe(name);
  });

  test("is init.defaultBranch, or the only branch, or must be named", async () => {
    const project = await createProject({});
    await project.git("branch", "--move", "main", "live");
    await expect(defaultOf(project.dir)).rejects.toThrow("Name one with --base.");
    await project.git("config", "init.defaultBranch", "live");
    expect(await defaultOf(project.dir)).toBe("live");
    await project.git("branch", "--delete", "live");
    expect(await defaultOf(project.dir)).toBe("change");
  });

  test("is what a CI job is told, in its detached checkout", async () => {
    const project = await origin();
    await project.git("branch", "release");
    const clone = await cloneOf(project.dir);
    await gitIn(clone, "checkout", "--quiet", "--detach", "origin/change");
    await gitIn(clone, "remote", "set-head", "origin", "--delete");
    await gitIn(clone, "branch", "--delete", "--force", "main");
    expect(await defaultOf(clone)).toBe("origin/main");
    expect(await defaultOf(clone, { GITHUB_BASE_REF: "release" })).toBe("origin/release");
    expect(await sidesOf(clone)).toEqual(change);
  });
});

test.each([
  ["shallow", ["--depth=1", "--no-single-branch"], "origin/main"],
  ["shallow, single-branch", ["--depth=1"], undefined],
  ["single-branch", ["--single-branch"], "origin/main"],
])("a %s clone is told the command that cures it", async (_, flags, base) => {
  const clone = await cloneOf((await origin()).dir, "--branch", "change", ...flags);
  const { message } = await sourcesOf(clone, undefined, base).catch((error) => error);
  await execa({ cwd: clone, shell: true })`${/git fetch [^']*'[^']*'/.exec(message)?.[0] ?? "false"}`;
  expect(await sidesOf(clone, undefined, base)).toEqual(change);
});

test("a shallow clone that takes its only branch for the default one is told how to get the others", async () => {
  const project = await origin();
  await project.git("checkout", "--quiet", "change");
  const checkout = await openCheckout(await cloneOf(project.dir, "--depth=1"));
  await checkout.sources(undefined, undefined, []);
  expect([...checkout.notes]).toEqual([expect.stringContaining("git fetch --unshallow")]);
});

test("a linked worktree works, with its edits, and nothing is written", async () => {
  const project = await origin();
  const linked = join(await temporaryFolder(), "linked");
  await project.git("worktree", "add", "--quiet", linked, "change");
  await writeFile(join(linked, "c.txt"), "c");
  const before = await stateOf(project.dir);
  expect(await sidesOf(linked)).toEqual({ ...change, head: { ...change.head, "c.txt": "c" } });
  expect(await stateOf(project.dir)).toEqual(before);
});

test("a sub-folder is a project of its own, and may be new", async () => {
  const project = await createProject({ "a.txt": "a", "lib/b.txt": "b" }, { "lib/b.txt": "B", "new/c.txt": "c" });
  expect(await sidesOf(join(project.dir, "lib"))).toEqual({ head: { "b.txt": "B" }, base: { "b.txt": "b" } });
  expect(await sidesOf(join(project.dir, "new"))).toEqual({ head: { "c.txt": "c" }, base: {} });
});

test.each([[[]], [["--filter=blob:none"]]])("a sparse checkout has all of its files (%j)", async (flags) => {
  const project = await origin();
  await project.git("config", "uploadpack.allowFilter", "true");
  const clone = await cloneOf(project.dir, "--sparse", "--branch", "change", ...flags);
  await mkdir(join(clone, "extra"));
  await writeFile(join(clone, "extra/c.txt"), "c");
  expect(await sidesOf(clone)).toEqual({ ...change, head: { ...change.head, "extra/c.txt": "c" } });
});

test("a merge in progress is compared with what it merges, once its conflicts are resolved", async () => {
  const project = await origin();
  await project.commit({ "a.txt": "theirs" });
  await project.git("checkout", "--quiet", "change");
  await expect(project.git("merge", "main")).rejects.toThrow("CONFLICT");
  await expect(sourcesOf(project.dir)).rejects.toThrow(/a\.txt has a conflict.*git add it, or pass --head HEAD/);
  expect(await sidesOf(project.dir, "HEAD")).toEqual(change);

  await project.write({ "a.txt": "both" });
  await project.git("add", "a.txt");
  const { head, base } = await sidesOf(project.dir);
  expect(base).toEqual({ ...head, "a.txt": "theirs" });
});

test("a branch with no commit has files to review, and no change to try", async () => {
  const dir = await temporaryFolder();
  await gitIn(dir, "init", "--quiet");
  await writeFile(join(dir, "a.txt"), "a");
  await writeFile(join(dir, "report.json"), "{}");
  await expect(sourcesOf(dir)).rejects.toThrow(/no commits yet.*git commit.*review --all/);
  const head = await (await openCheckout(dir)).head(undefined, [join(dir, "report.json")]);
  expect(await filesOf(head)).toEqual({ "a.txt": "a" });
});

test("a bare repository needs a commit to be named", async () => {
  const bare = await cloneOf((await origin()).dir, "--bare");
  await expect(sourcesOf(bare)).rejects.toThrow("Name a commit with --head.");
  expect(await sidesOf(bare, "change")).toEqual(change);
});
