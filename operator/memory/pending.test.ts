import { expect, test } from "vitest";
import { emptyMemory } from "../../crds/memory.ts";
import { emptyReport } from "../../crds/report.ts";
import { sampleFinding } from "../../report/test-support/samples.ts";
import { maxGuardBytes, withMerge, withoutChange, withRun } from "./pending.ts";

const origin = { kind: "merge", label: "#1" };
const bug = sampleFinding();
const found = { findings: [bug] };
const replayed = (result) => ({ rechecked: [{ id: bug.id, result }] });
const ran = (path) => ({
  reach: {
    files: [
      { path, ran: [[1, 2]] },
      { path: "README.md", ran: [] },
    ],
  },
});

/** The runs are of the commits "c1", "c2" and so on. */
async function after(runs, { yaml = "version: 1", memory = emptyMemory("r"), change = "#1", now = 0 } = {}) {
  for (const [index, run] of runs.entries()) {
    const report = { ...emptyReport("NothingBroke", "", { head: { sha: `c${index + 1}` } }), ...run };
    memory = await withRun(memory, { change, report, read: async () => Buffer.from(yaml), now });
  }
  return memory;
}
const merged = async (runs, options?) =>
  withMerge(await after(runs, options), "#1", { head: `c${runs.length}`, origin });

test("a mended bug guards the files of its fault and its fix, but only once it is merged", async () => {
  const runs = [
    { ...found, ...ran("src/notes.ts") },
    { ...replayed("passed"), ...ran("src/trim.ts") },
  ];
  expect((await after(runs)).guards).toEqual([]);
  expect(withoutChange(await after(runs), "#1")).toEqual(emptyMemory("r"));
  expect(await merged(runs)).toMatchObject({
    pending: [],
    guards: [
      { id: bug.id, reproduction: "version: 1", files: ["src/orders.ts", "src/notes.ts", "src/trim.ts"], origin },
    ],
  });
});

test("so does an old bug that a change fixes", async () => {
  const { guards } = await merged([{ findings: [{ ...bug, attribution: "fixed", blocking: false }] }]);
  expect(guards).toMatchObject([{ id: bug.id, advisory: undefined }]);
});

test("one that did not block never will", async () => {
  const { guards } = await merged([{ findings: [{ ...bug, blocking: false, byModel: true }] }, replayed("passed")]);
  expect(guards).toMatchObject([{ advisory: true }]);
});

test("a guard that blocks is not replaced by one that does not", async () => {
  const memory = await merged([found, replayed("passed")]);
  const again = await merged([{ findings: [{ ...bug, blocking: false }] }, replayed("passed")], { memory });
  expect(again.guards).toEqual(memory.guards);
});

test.each([
  ["is dismissed, and blocks all the same", { dismissed: { reason: "It is meant", origin } }],
  ["shows only now and then", { attribution: "flaky", blocking: false }],
  ["base could not be tried for", { attribution: "unattributed", blocking: false }],
])("a 5xx that %s stays open for later runs", async (_, more) => {
  const { pending } = await after([found, { findings: [{ ...bug, ...more }] }]);
  expect(pending).toMatchObject([{ guards: [{ id: bug.id, advisory: undefined, mendedIn: undefined }] }]);
});

const declared = { ran: { workflows: [{ name: bug.workflow, origin: "base" }] } };
test.each([
  ["is never mended", [found, {}]],
  ["is only out of reach", [found, replayed("blocked")]],
  ["comes back before the merge", [found, replayed("passed"), found]],
  ["fails its next replay", [found, replayed("passed"), replayed("failed")]],
  ["base has too", [{ findings: [{ ...bug, attribution: "preexisting" }] }, replayed("passed")]],
  ["a workflow guards", [{ findings: [{ ...bug, kind: "broken-expectation" }], ...declared }, replayed("passed")]],
])("a bug that %s leaves no guard", async (_, runs) => {
  expect((await merged(runs)).guards).toEqual([]);
});

test("a reproduction past the limit is not kept", async () => {
  expect((await after([found], { yaml: "x".repeat(maxGuardBytes + 1) })).pending).toEqual([]);
});

test("an agent's set-up and login count only for the commit that was merged", async () => {
  const agents = { config: { yaml: "services: {}" }, logins: [{ name: "admin", steps: [{ visit: "/login" }] }] };
  expect(await merged([{ agents }])).toMatchObject({ setup: { yaml: "services: {}" }, logins: [{ name: "admin" }] });
  expect(withMerge(await after([{ agents }]), "#1", { head: "another", origin })).toEqual(emptyMemory("r"));
});

test("a run that ends in an error changes nothing, and an abandoned change is forgotten", async () => {
  const memory = await after([found]);
  expect(await after([{ verdict: "Error" }], { memory })).toBe(memory);
  const later = await after([found], { memory, change: "#2", now: 91 * 24 * 3_600_000 });
  expect(later.pending.map(({ change }) => change)).toEqual(["#2"]);
});
