import { pino } from "pino";
import { expect, test, vi } from "vitest";
import { temporaryFolder } from "../../test/support/project.ts";
import { keysIn, streamOf, trees } from "../../test/support/store/contract.ts";
import { RunIndex } from "../kube/run-index.ts";
import { failedReport, someRun, someSettings } from "../test-support.ts";
import { orphanGraceMs, publishingGraceMs, Retention, shareOfVolume } from "./retention.ts";
import { retentionSchema } from "./settings.ts";
import { Store } from "./store.ts";
import { VolumeBlobs } from "./volume-blobs.ts";

const [mebibyte, gibibyte, hour] = [2 ** 20, 2 ** 30, 3_600_000];

async function someRuns(limits = {}) {
  const dataDir = await temporaryFolder();
  const volume = new VolumeBlobs(dataDir);
  const store = new Store(volume);
  const runs = Object.assign(new RunIndex(), { isSynced: true });
  const clock = { now: Date.parse("2026-01-01T00:00:00Z") };
  const defaults = someSettings();
  const settings = someSettings({
    operator: { ...defaults.operator, dataDir },
    retention: { ...defaults.retention, ...limits },
  });
  const retention = new Retention({ settings, store, runs, log: pino({ enabled: false }), now: () => clock.now });

  /** Without an age, it has not finished. */
  function see(uid: string, ageMs?: number, attempt = 1) {
    const end = ageMs !== undefined && { verdict: "Failed", completionTime: new Date(clock.now - ageMs).toISOString() };
    const run = someRun({}, { attempt, ...end });
    runs.set({ ...run, metadata: { ...run.metadata, uid, name: uid } });
  }
  async function add(uid: string, ageMs?: number, attempt = 1) {
    see(uid, ageMs, attempt);
    const files = store.attempt({ uid, attempt });
    await files.create();
    await files.report.write(failedReport());
    await files.publication.write({ stage: "verdict" });
    await files.log.add([{ from: "run", text: "Started" }]);
    await files.evidence.add("trace.zip", streamOf(Buffer.alloc(mebibyte)), Infinity);
    await store.upload(uid, trees).write(streamOf("pack"));
  }
  const withEvidence = async () =>
    (await keysIn(store)).flatMap((key) => /^runs\/(.+)\/\d\/evidence/.exec(key)?.[1] ?? []);
  return { volume, store, runs, clock, retention, see, add, withEvidence };
}

test("past its age a run loses its bulk, and keeps its report and its publication", async () => {
  const { store, retention, add, withEvidence } = await someRuns({ maxAge: "24h" });
  const others = ["audit/old.jsonl", "memory/a.json", "threads/a.json"];
  for (const key of others) await store.blobs.put(key, "{}");
  await Promise.all([add("old", 25 * hour), add("new", 23 * hour), add("going")]);
  await retention.sweep();
  expect(await withEvidence()).toEqual(["going", "new"]);
  const left = ["expired-at.json", "publication.json", "report.json"];
  expect(await keysIn(store, "runs/old")).toEqual(left.map((name) => `runs/old/1/${name}`));
  expect(await keysIn(store)).toEqual(expect.arrayContaining(others));
});

test("past the size the oldest go first, and only as many as it takes", async () => {
  const { retention, add, withEvidence } = await someRuns({ maxSize: "3Mi" });
  await Promise.all([add("a", 2 * hour), add("b", 4 * hour), add("c", hour), add("d", 3 * hour)]);
  expect(retention.totalBytes).toBeUndefined();
  await retention.sweep();
  expect(await withEvidence()).toEqual(["a", "c"]);
  expect(retention.totalBytes).toSatisfy((bytes) => bytes > 2 * mebibyte && bytes < 2.1 * mebibyte);
});

test("no limit touches a run that is going, one that is run again, or one whose verdict is being posted", async () => {
  const { store, clock, retention, see, add, withEvidence } = await someRuns({ maxSize: "1Mi", maxAge: "1s" });
  await Promise.all([add("going"), add("fresh", 0), add("rerun", 0)]);
  await retention.sweep();
  expect(await withEvidence()).toEqual(["fresh", "going", "rerun"]);
  see("rerun", undefined, 2);
  clock.now += publishingGraceMs;
  await retention.sweep();
  expect(await withEvidence()).toEqual(["going", "rerun"]);
  expect(await store.upload("rerun", trees).exists()).toBe(true);
});

test.for([{}, { maxSize: "unlimited" }])(
  "with %j, an upgrade removes nothing from a volume that has room",
  async (limits) => {
    const { retention, add, withEvidence } = await someRuns(limits);
    await add("ancient", 100_000 * hour);
    await retention.sweep();
    expect(await withEvidence()).toEqual(["ancient"]);
  },
);

test("the default size fits the default volume beside its cache, and grows with the volume", () => {
  const shares = [10, 100, 4].map((size) => shareOfVolume(size * gibibyte, 4 * gibibyte) / gibibyte);
  expect(shares).toEqual([5, 86, 2]);
});

test.for([{ maxAge: "0" }, { maxAge: "0s" }, { maxAge: "30d" }, { maxSize: "0Gi" }])("%j is refused", (limit) => {
  expect(retentionSchema.safeParse({ maxAge: "720h", maxSize: "5Gi", ...limit }).success).toBe(false);
});

test("a folder goes once its run has been missing from a synced index for the whole grace", async () => {
  const { store, runs, clock, retention, see, add, withEvidence } = await someRuns();
  const sweepAfter = (ms: number) => {
    clock.now += ms;
    return retention.sweep().then(withEvidence);
  };
  await Promise.all([add("back"), add("gone")]);
  for (const key of ["team/back", "team/gone"]) runs.delete(key);
  runs.isSynced = false;
  for (const ms of [0, 2 * orphanGraceMs]) await sweepAfter(ms);
  runs.isSynced = true;
  await sweepAfter(0);
  expect(await sweepAfter(orphanGraceMs - 1)).toEqual(["back", "gone"]);
  see("back");
  await sweepAfter(1);
  expect(await store.blobs.names("runs")).toEqual(["back"]);
});

test("at rest a sweep reads one folder's names, and writes nothing", async () => {
  const { volume, store, retention, see, add } = await someRuns({ maxAge: "24h" });
  await Promise.all([add("old", 25 * hour), add("new", hour)]);
  for (let index = 0; index < 150; index += 1) {
    see(`small-${index}`, 25 * hour);
    await store.attempt({ uid: `small-${index}`, attempt: 1 }).create();
  }
  await retention.sweep();
  const methods = ["names", "list", "read", "open", "sizeOf", "put", "remove", "removeFolder", "makeFolder"];
  const spies = methods.map((name) => vi.spyOn(volume, name));
  await retention.sweep();
  expect(methods.flatMap((name, index) => spies[index].mock.calls.map(([key]) => `${name} ${key}`))).toEqual([
    "names runs",
  ]);
});
