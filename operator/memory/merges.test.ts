import { readFile, writeFile } from "node:fs/promises";
import { Readable } from "node:stream";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import type { Report } from "../../crds/report.ts";
import { setUpGitHub } from "../../test/support/github-setup.ts";
import { openTestPull } from "../../test/support/test-pull.ts";
import { failedReport, someFinding } from "../test-support.ts";
import { Merges, settleMerges } from "./merges.ts";

let setup: Awaited<ReturnType<typeof setUpGitHub>>;
beforeEach(async () => {
  setup = await setUpGitHub();
});
afterEach(async () => {
  await setup.close();
  expect(setup.server.violations).toEqual([]);
});

const bug = someFinding({ kind: "server-error" });
const mended: Report = {
  ...failedReport([]),
  ...{ verdict: "Passed", reason: "NothingBroke", rechecked: [{ id: bug.id, result: "passed" }] },
};

/** A pull request whose first commit has a bug, and whose second has yet to be run. */
async function pullWithBug(status = {}, spec = {}) {
  const pull = await openTestPull(setup, "app");
  const { deps, runOf, filesOf, publish, push } = pull;
  const run = await runOf(failedReport([bug]), status, spec);
  await filesOf(run).evidence.add(bug.reproduction, Readable.from([Buffer.from("the steps")]), Infinity);
  await publish(run);
  await push();
  return {
    ...pull,
    mend: async () => publish(await runOf(mended, status, spec)),
    async settled() {
      await settleMerges(setup.repository, deps);
      return deps.store.memory.read(setup.repository);
    },
  };
}

test("a fix is a guard once it is merged, also when that is first seen after a restart", async () => {
  const { mend, settled, number } = await pullWithBug();
  await mend();
  expect(await settled()).toMatchObject({ guards: [], pending: [{ change: "#1" }] });
  await setup.branches.merge(number);

  const restarted = setup.connect("app");
  const merges = new Merges(restarted);
  await merges.sweep();
  await vi.waitFor(() => expect(restarted.entries).toMatchObject([{ isMerged: true }]), { timeout: 60_000 });
  await merges.stop();
  expect(await restarted.store.memory.read(setup.repository)).toMatchObject({
    guards: [{ id: bug.id, reproduction: "the steps", origin: { kind: "merge", url: `${setup.repository}/pull/1` } }],
    pending: [],
  });
});

test("a merge waits for the run of its commit", async () => {
  const { settled, number, runOf, finish, publish } = await pullWithBug();
  const going = await runOf();
  await publish(going);
  await setup.branches.merge(number);
  expect((await settled()).pending).toHaveLength(1);
  await publish(await finish(going, mended));
  expect(await settled()).toMatchObject({ guards: [{ id: bug.id }], pending: [] });
});

test.for([
  ["is closed unmerged", true, false, {}, {}],
  ["is merged with its bug", false, true, {}, {}],
  ["was run with a base of its own", true, true, {}, { base: "main" }],
  ["was run with a config of its own", true, true, {}, { config: { workflows: [] } }],
  ["comes from a fork whose commits nobody approved", true, true, { ownCommits: false }, {}],
] as const)("a pull request that %s leaves nothing", async ([, isMended, isMerged, status, spec]) => {
  const { mend, settled, number } = await pullWithBug(status, spec);
  if (isMended) await mend();
  if (isMerged) await setup.branches.merge(number);
  else await setup.server.editPullRequest("acme/store", number, { state: "closed" });
  expect(await settled()).toMatchObject({ guards: [], pending: [] });
});

test("a verdict is posted though memory is damaged, which is logged and left as it is", async () => {
  const { mend, deps, checks } = await pullWithBug();
  const path = deps.store.memory.pathOf(setup.repository);
  await writeFile(path, "{");
  await mend();
  expect([checks(), await readFile(path, "utf8")]).toMatchObject([[{ conclusion: "success" }], "{"]);
  expect(deps.entries).toMatchObject([{ msg: "Could not write memory" }]);
});
