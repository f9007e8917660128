import { expect, test } from "vitest";
import { someRun } from "../test-support.ts";
import { Admission } from "./admission.ts";
import { FairQueue } from "./fair-queue.ts";

/** Each key begins with its repository, and they have waited in this order. */
function queueOf(maxRuns: number, maxRunsPerRepository: number, ...keys: string[]) {
  const queue = new FairQueue({ maxRuns, maxRunsPerRepository });
  for (const [waitsSince, key] of keys.entries()) queue.set(key, { repository: key[0], holds: 0, waitsSince });
  return queue;
}

test("a repository that came first with many runs does not keep the others waiting", () => {
  expect(queueOf(4, 4, "a1", "a2", "a3", "a4", "b1", "c1").grant()).toEqual(["a1", "b1", "c1", "a2"]);
});

test("with one place, repositories take turns, in the order that was shown", () => {
  const queue = queueOf(1, 1, "a1", "a2", "a3", "b1", "b2");
  const shown = queue.waiting().map(({ key }) => key);
  const served = shown.map(() => {
    const [key] = queue.grant();
    queue.set(key, undefined);
    return key;
  });
  expect(served).toEqual(["a1", "b1", "a2", "b2", "a3"]);
  expect(shown).toEqual(served);
});

test("a repository at its limit leaves the free places to others, and each is told which limit it waits for", () => {
  const queue = queueOf(3, 2, "a1", "a2", "b1", "b2");
  queue.set("a0", { repository: "a", holds: 1 });
  expect(queue.grant()).toEqual(["b1", "a1"]);
  expect(queue.waiting()).toEqual([
    { key: "b2", limit: "maxRuns" },
    { key: "a2", limit: "maxRunsPerRepository" },
  ]);
});

test("when a long queue moves, only the positions that are most wrong are corrected at once, and in the end all", () => {
  const woken: string[] = [];
  const admission = new Admission({ maxRuns: 1, maxRunsPerRepository: 1, stuckAfter: "2m" }, (key) => woken.push(key));
  const runs = Array.from({ length: 100 }, (_, index) => {
    const run = someRun({}, { headSha: "a", startTime: new Date(index).toISOString() });
    return { ...run, metadata: { ...run.metadata, name: `${index}` } };
  });
  for (const run of runs) admission.count(`team/${run.metadata.name}`, run, []);
  admission.open();
  const positions = () => runs.slice(2).map((run) => admission.standingOf(run).position);
  expect(positions().slice(0, 2)).toEqual([2, 3]);

  woken.length = 0;
  admission.count("team/0", undefined, []);
  admission.correctPositions();
  expect(woken).toEqual(Array.from({ length: 11 }, (_, index) => `team/${index + 1}`));
  for (let round = 0; round < 20; round++) admission.correctPositions();
  expect(positions()).toEqual(Array.from({ length: 98 }, (_, index) => index + 1));
  expect(woken).toHaveLength(99);
});
