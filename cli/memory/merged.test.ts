import { join } from "node:path";
import { expect, test } from "vitest";
import { workingTreeLabel } from "../../runner/project/checkout.ts";
import { createProject } from "../../test/support/project.ts";
import { sourcesOf } from "../../test/support/sources.ts";
import { blobsOf, mergeOf, nameOfChange } from "./merged.ts";

const change = { "a.js": "mended a", "[b] é.js": "mended b" };

/** A change that was run as a working tree, and then committed. */
async function runChange() {
  const project = await createProject({ "a.js": "a", "[b] é.js": "b" }, change);
  const [a, b] = (await project.git("hash-object", "a.js", "[b] é.js")).split("\n");
  const blobs = { "a.js": a, "[b] é.js": b };
  const pending = { change: "change", base: await project.git("rev-parse", "main"), blobs };
  await project.commit();
  await project.git("checkout", "--quiet", "main");
  await project.commit({ "other.js": "other" });
  return { ...project, merge: (more = {}) => mergeOf({ ...pending, ...more }, ["gone", "main"], { cwd: project.dir }) };
}

test.each([
  ["a merge commit", ["merge", "--quiet", "--no-edit", "change"]],
  ["a squash", ["merge", "--quiet", "--squash", "change"]],
  ["a rebase", ["cherry-pick", "change"]],
])("%s counts, also after the files have changed again", async (_, command) => {
  const { git, commit, merge } = await runChange();
  expect(await merge()).toBeUndefined();
  await git(...command);
  await commit();
  await commit({ "a.js": "later a" });
  expect(await merge()).toEqual({ kind: "merge", label: expect.stringMatching(/^change \(\w{7}\)$/) });
});

test("a part of the change does not count, and nor does a change with no content", async () => {
  const { commit, merge } = await runChange();
  await commit({ "a.js": change["a.js"] });
  expect(await merge()).toBeUndefined();
  expect(await merge({ blobs: {} })).toBeUndefined();
});

test("the same content under other names does not count", async () => {
  const { commit, merge } = await runChange();
  await commit({ "c.js": "mended a", "d.js": "mended b" });
  expect(await merge()).toBeUndefined();
});

test("a project in a folder goes by its own paths", async () => {
  const { dir, git, commit } = await createProject({ "web/a.js": "a" });
  await commit({ "web/a.js": "mended a" });
  const [base, id] = (await git("rev-parse", "main", "change:web/a.js")).split("\n");
  const pending = { change: "change", base, blobs: { "a.js": id } };
  expect(await mergeOf(pending as never, ["change"], { cwd: join(dir, "web") })).toBeDefined();
});

test("a branch that copies another's code and adds workflows waits for its config too", async () => {
  const report = { reach: { files: [{ path: "a.js", ran: [[1, 1]] }] } } as never;
  const base = { "a.js": "a", "trialrun.yaml": "version: 1" };
  const awaited = async (more) => Object.keys(await blobsOf(report, await sourcesOf(base, { "a.js": "b", ...more })));
  expect(await awaited({ "scratch.txt": "never committed" })).toEqual(["a.js"]);
  expect(await awaited({ "trialrun.yaml": "workflows: []" })).toEqual(["a.js", "trialrun.yaml"]);
});

test("a branch is one change by any name, and detached heads are not one change", async () => {
  const { dir, git } = await createProject({});
  const name = (label) => nameOfChange({ label, sha: "abcdef0123" }, { cwd: dir });
  for (const label of [workingTreeLabel, "HEAD", "change", "refs/heads/change"])
    expect(await name(label)).toBe("change");
  expect([await name("#12"), await name("HEAD~0")]).toEqual(["#12", "commit abcdef0"]);
  await git("checkout", "--quiet", "--detach");
  expect(await name(workingTreeLabel)).toBe("commit abcdef0");
});
