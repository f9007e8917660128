import { expect, test } from "vitest";
import { createProject } from "../../test/support/project.ts";
import { mergeOf } from "./merged.ts";

const change = { "a.js": "mended a", "b.js": "mended b" };

/** A change that was run as a working tree, and then committed. */
async function runChange() {
  const project = await createProject({ "a.js": "a", "b.js": "b" }, change);
  const blobs = (await project.git("hash-object", "a.js", "b.js")).split("\n");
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
  expect(await merge({ blobs: [] })).toBeUndefined();
});
