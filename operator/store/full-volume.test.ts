import { randomBytes } from "node:crypto";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { FileCache } from "../../lib/file-cache.ts";
import { Redactor } from "../../lib/redact.ts";
import { recordedLog } from "../../test/support/github-setup.ts";
import { id, keysIn, streamOf, trees } from "../../test/support/store/contract.ts";
import { smallVolume } from "../../test/support/store/small-volume.ts";
import { expectVerdictWithoutScreenshot, failARun, screenshot } from "../../test/support/store/whole-run.ts";
import { RunIndex } from "../kube/run-index.ts";
import { someRun, someSettings, uid } from "../test-support.ts";
import { StoreFull } from "./errors.ts";
import { openStore } from "./open-store.ts";
import { Retention } from "./retention.ts";
import { NoRoom, Room } from "./room.ts";
import { Store } from "./store.ts";

const mebibyte = 2 ** 20;
const isFull = "The operator's storage is full.";

async function someVolume({ isFullAtStart = false } = {}) {
  const volume = await smallVolume(16 * mebibyte);
  if (isFullAtStart) await volume.fill();
  const settings = someSettings({ operator: { ...someSettings().operator, dataDir: volume.dir } });
  const { log, entries } = recordedLog();
  return { ...volume, settings, log, entries, store: await openStore(settings, { redactor: new Redactor(), log }) };
}

test("on a full volume the reserve takes a run to its verdict, which a restart finds there", async () => {
  const { dir, store, fill } = await someVolume();
  await fill();
  const result = await failARun(store);
  expectVerdictWithoutScreenshot(result, isFull);
  const files = new Store(dir).attempt(result.id);
  expect(await files.report.read()).toMatchObject({ verdict: "Failed" });
  expect(await files.publication.read()).toMatchObject({ stage: "verdict" });
});

test("on a volume that never has a byte free, the verdict is still given, and stored once there is room", async () => {
  const { dir, store, fill, unfill, entries } = await someVolume({ isFullAtStart: true });
  const result = await failARun(store, { beforeEachStep: fill });
  expectVerdictWithoutScreenshot(result, isFull);
  expect(await keysIn(new Store(dir))).toEqual(["filler"]);
  expect(entries).toContainEqual(expect.objectContaining({ msg: expect.stringContaining("State waits in memory") }));

  const waiting = await keysIn(store, "runs");
  await unfill();
  await store.blobs.flush();
  expect([await keysIn(new Store(dir), "runs"), store.blobs.heldBytes]).toEqual([waiting, 0]);
  expect(await new Store(dir).attempt(result.id).report.read()).toMatchObject({ verdict: "Failed" });
});

test.for([
  { over: "the volume", maxEvidenceSize: "512Mi", why: isFull },
  { over: "its limit", maxEvidenceSize: "1Mi", why: "An attempt may keep 1048576 bytes of evidence." },
])("evidence that is larger than $over costs a note and not the verdict", async ({ maxEvidenceSize, why }) => {
  const { store } = await someVolume();
  const result = await failARun(store, { screenshotBytes: 80 * mebibyte, policy: { maxEvidenceSize } });
  expectVerdictWithoutScreenshot(result, why);
});

test.for([
  { maxSize: "1Gi", screenshotBytes: mebibyte, oldHasExpired: false, isKept: true },
  { maxSize: "1Gi", screenshotBytes: 8 * mebibyte, oldHasExpired: true, isKept: true },
  { maxSize: "unlimited", screenshotBytes: 8 * mebibyte, oldHasExpired: false, isKept: false },
])("new evidence takes the cache's room first, and then old evidence's: %j", async (given) => {
  const { dir, store, settings, log, fill } = await someVolume();
  const cache = await FileCache.open(join(dir, "cache"), 64 * mebibyte, store.room);
  await cache.put("package", streamOf(randomBytes(6 * mebibyte)));
  const old = store.attempt(id);
  await old.create();
  await old.evidence.add("trace.zip", streamOf(randomBytes(6 * mebibyte)), Infinity);
  const runs = Object.assign(new RunIndex(), { isSynced: true });
  runs.set(someRun({}, { attempt: 1, verdict: "Passed", completionTime: "2020-01-01T00:00:00Z" }));
  const retention = { maxAge: "unlimited", maxSize: given.maxSize };
  await new Retention({ settings: { ...settings, retention }, store, runs, log, now: Date.now }).sweep();
  await fill();

  const result = await failARun(store, given);
  expect(result.status.verdict).toBe("Failed");
  expect(await store.attempt(result.id).evidence.paths()).toEqual(given.isKept ? [screenshot] : []);
  expect([await readdir(join(dir, "cache")), await old.evidence.hasExpired()]).toEqual([[], given.oldHasExpired]);
});

test("neither the cache, nor the log, nor an upload may use the reserve", async () => {
  const { dir, store, fill } = await someVolume();
  const cache = await FileCache.open(join(dir, "cache"), 64 * mebibyte, store.room);
  const files = store.attempt(id);
  await files.create();
  await fill();
  await store.blobs.put("audit/entry", "x");
  await expect(cache.put("package", streamOf("x"))).rejects.toThrow(StoreFull);
  await expect(files.log.add([{ from: "run", text: "x" }])).rejects.toThrow(NoRoom);
  await expect(store.upload(uid, trees).write(streamOf("x"))).rejects.toThrow(NoRoom);
});

test("a batch of the log that does not fit leaves no half line", async () => {
  const { store, fill, unfill } = await someVolume();
  const files = store.attempt(id);
  const add = (text: string) => files.log.add([{ from: "run", text }]);
  await files.create();
  await add("first");
  await fill();
  await expect(add("x".repeat(100_000))).rejects.toThrow(NoRoom);
  await unfill();
  await add("last");
  expect(String(await files.log.readFrom(0))).toBe('{"from":"run","text":"first"}\n{"from":"run","text":"last"}\n');
});

test("what waits in memory is bounded, goes with its run, and never includes the key or an audit entry", async () => {
  const { dir, store, unfill } = await someVolume({ isFullAtStart: true });
  await expect(store.signingKey()).rejects.toThrow(StoreFull);
  await expect(store.blobs.put("audit/entry", "x")).rejects.toThrow(StoreFull);
  await store.attempt(id).create();
  await store.attempt(id).podNames.write([]);
  await expect(store.description(uid).write("x".repeat(32 * mebibyte))).rejects.toThrow(StoreFull);
  await store.removeRun(uid);
  await unfill();
  await store.blobs.flush();
  expect([await keysIn(store), await keysIn(new Store(dir))]).toEqual([[], []]);
});

test("where removing frees nothing, it stops after a gibibyte", async () => {
  const room = new Room({ isHeld: false, take: async () => false });
  let removed = 0;
  room.offer("evidence", async (bytes) => (removed += bytes));
  expect([await room.recover(), await room.recover(), removed]).toEqual([false, false, 1024 * mebibyte]);
});
