import pLimit from "p-limit";
import { parseDuration } from "../../lib/duration.ts";
import { ifMissing } from "../../lib/files.ts";
import type { Logger } from "../../lib/log.ts";
import type { RunDigest, RunIndex } from "../kube/run-index.ts";
import { bytesOf } from "../quantity.ts";
import type { Settings } from "../settings.ts";
import { spaceOf } from "./reserve.ts";
import { isUid, type Store } from "./store.ts";
import { finishedAttemptOf, Usage } from "./usage.ts";

/** How long a folder must have been without its run. The index may lag, and removing cannot be undone. */
export const orphanGraceMs = 3_600_000;
/** The publisher reads a run's evidence after its verdict. */
export const publishingGraceMs = 900_000;

export interface RetentionDeps {
  settings: Pick<Settings, "retention" | "storage" | "cache" | "operator">;
  store: Store;
  runs: RunIndex;
  log: Logger;
  now(): number;
}

/** Removes the bulk of old runs, and the folders of runs that are gone. It touches nothing outside `runs/`. */
export class Retention {
  readonly #deps: RetentionDeps;
  readonly #usage: Usage;
  readonly #inTurn = pLimit(1);
  #missingSince = new Map<string, number>();

  /** From here on, a full volume gets room from it too. */
  constructor(deps: RetentionDeps) {
    this.#deps = deps;
    this.#usage = new Usage(deps.store.blobs, deps.runs);
    if (deps.settings.retention.maxSize !== "unlimited")
      deps.store.room.offer("evidence", (bytes) => this.#free(bytes));
  }

  /** Of all runs' files, as last measured. */
  get totalBytes(): number | undefined {
    return this.#usage.totalBytes;
  }

  /** Does nothing until the index is synced. */
  async sweep(): Promise<void> {
    const { runs, settings, store, now } = this.#deps;
    if (!runs.isSynced) return;
    await this.#inTurn(async () => {
      const uids = await this.#removeOrphans((await store.blobs.names("runs")).filter(isUid));
      await this.#usage.measure(uids);
      const { maxAge } = settings.retention;
      const cutOff = maxAge === "unlimited" ? -Infinity : now() - parseDuration(maxAge);
      await this.#expireOldest((this.totalBytes ?? 0) - (await maxBytesOf(settings)), cutOff);
    });
    await store.room.recover();
  }

  /** It goes by the last sweep's measures, since a write is waiting. */
  #free(bytes: number): Promise<number> {
    return this.#inTurn(() => this.#expireOldest(bytes, -Infinity));
  }

  /** Resolves to the uids that are left. */
  async #removeOrphans(uids: string[]): Promise<string[]> {
    const { runs, store, log, now } = this.#deps;
    const isMissing = (uid: string) => runs.isSynced && !runs.byUid(uid);
    this.#missingSince = new Map(uids.filter(isMissing).map((uid) => [uid, this.#missingSince.get(uid) ?? now()]));
    const removed = new Set<string>();
    for (const [uid, since] of this.#missingSince) {
      if (now() - since < orphanGraceMs || !isMissing(uid)) continue;
      await store.removeRun(uid);
      removed.add(uid);
      log.info({ uid }, "Removed the files of a run that is gone");
    }
    return uids.filter((uid) => !removed.has(uid));
  }

  /** Until `bytes` are freed and none has finished before `cutOff`. Resolves to the bytes that it has freed. */
  async #expireOldest(bytes: number, cutOff: number): Promise<number> {
    const { runs, now } = this.#deps;
    const oldestFirst = [...runs.all()]
      .filter((run) => this.#usage.expirableBytesOf(run) > 0)
      .map((run) => ({ run, finishedAt: Date.parse(run.completionTime ?? "") }))
      .filter(({ finishedAt }) => finishedAt <= now() - publishingGraceMs)
      .sort((a, b) => a.finishedAt - b.finishedAt);
    let freed = 0;
    for (const { run, finishedAt } of oldestFirst) {
      if (freed >= bytes && finishedAt >= cutOff) break;
      freed += await this.#expire(run);
    }
    return freed;
  }

  async #expire(run: RunDigest): Promise<number> {
    const { runs, store, log } = this.#deps;
    const { uid, key, attempt = 0 } = run;
    // It may have been run again meanwhile, and would need its upload.
    if (finishedAttemptOf(runs.byUid(uid)) !== attempt) return 0;
    const bytes = this.#usage.expirableBytesOf(run);
    await store.removeUploads(uid);
    await store.attempt({ uid, attempt }).expire().catch(ifMissing(undefined));
    await this.#usage.measureAgain(uid);
    log.info({ run: key, bytes }, "Removed a run's evidence");
    return bytes;
  }
}

async function maxBytesOf({
  retention: { maxSize },
  storage,
  cache,
  operator,
}: RetentionDeps["settings"]): Promise<number> {
  if (maxSize === "unlimited" || (maxSize === "auto" && storage.s3)) return Infinity;
  if (maxSize !== "auto") return bytesOf(maxSize);
  return shareOfVolume((await spaceOf(operator.dataDir)).total, cache.enabled ? bytesOf(cache.size) : 0);
}

/** A tenth is left for all else. A cache that is set too large for its volume does not get to crowd runs out. */
export const shareOfVolume = (volumeBytes: number, cacheBytes: number): number =>
  Math.max(volumeBytes * 0.9 - cacheBytes, volumeBytes / 2);
