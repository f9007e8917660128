import { setImmediate } from "node:timers/promises";
import { expect, test } from "vitest";
import { RunError } from "../../../crds/verdict.ts";
import { baseSha, headSha, someRun, uid } from "../../test-support.ts";
import type { Pass } from "../pass.ts";
import { pinCommits } from "./pin-commits.ts";

test.for([
  [{ pullRequest: 1 }, true],
  [{ pullRequest: 2 }, false],
  [{ pullRequest: 1, head: headSha }, true],
  [{ pullRequest: 2, head: headSha }, false],
  [{ pullRequest: 1, head: baseSha }, false],
  [{ pullRequest: 1, base: "refs/pull/2/head" }, false],
  [{ head: "feature", base: "refs/tags/v1" }, true],
  [{ head: "refs/merge-requests/2/head", base: "main" }, false],
  [{ head: "feature", base: baseSha }, false],
] as const)(
  "where pull request 2 is a fork's, the commits of %j are the repository's own: %s",
  async ([spec, ownCommits]) => {
    const git = {
      assertReadable: async () => {},
      resolve: async (_: string, ref: string) => (ref === baseSha ? baseSha : headSha),
    };
    const get = async ({ pull_number: id }) => ({
      data: { head: { sha: headSha, repo: { id } }, base: { sha: baseSha, repo: { id: 1 } }, labels: [] },
    });
    const github = { remote: () => ({ client: { rest: { pulls: { get } } } }) };
    const store = { description: () => ({ remove() {}, write() {} }) };
    const run = someRun({ pullRequest: undefined, ...spec });
    const pass = { run, id: { uid }, files: { create() {} }, deps: { git, github, store } };
    expect(await pinCommits(pass as unknown as Pass)).toMatchObject({ kind: "pinned", ownCommits });
  },
);

test("a repository that cannot be read is the reason, although a lookup beside it fails sooner", async () => {
  const git = {
    assertReadable: () => setImmediate().then(() => Promise.reject(new RunError("RepositoryNotFound", "It is gone."))),
    resolve: () => Promise.reject(new RunError("CommitNotFound", "It has no such branch.")),
  };
  const store = { description: () => ({ remove() {} }) };
  const run = someRun({ pullRequest: undefined, head: "feature", base: "main" });
  const pass = { run, id: { uid }, files: { create() {} }, deps: { git, store } };
  expect(await pinCommits(pass as unknown as Pass)).toMatchObject({ report: { reason: "RepositoryNotFound" } });
});
