import type { RunDigest, RunIndex } from "../kube/run-index.ts";
import type { Blobs } from "./blobs.ts";
import { runFolder } from "./store.ts";

/** With more runs to measure, one listing of all is cheaper than one for each. */
const maxSingleListings = 100;

interface Measure {
  /** Set when it was taken after this attempt had finished, and so holds for as long as that is the latest. */
  finishedAttempt?: number;
  bytes: number;
  expirableBytes: number;
}

export const finishedAttemptOf = (run: RunDigest | undefined): number | undefined =>
  run?.verdict ? (run.attempt ?? 0) : undefined;

const isExpirable = (path: string, attempt: number | undefined) =>
  /^[^/]+\.pack$/.test(path) ||
  ["evidence/", "log", "submission.json"].some((start) => path.startsWith(`${attempt}/${start}`));

/** What each run's files take up. A finished run is measured once. */
export class Usage {
  readonly #blobs: Blobs;
  readonly #runs: RunIndex;
  #measures: Map<string, Measure> | undefined;

  constructor(blobs: Blobs, runs: RunIndex) {
    this.#blobs = blobs;
    this.#runs = runs;
  }

  get totalBytes(): number | undefined {
    return this.#measures && [...this.#measures.values()].reduce((sum, { bytes }) => sum + bytes, 0);
  }

  /** Of evidence, logs and uploads. None for a run that has not finished. */
  expirableBytesOf(run: RunDigest): number {
    return this.#finalMeasureOf(run.uid)?.expirableBytes ?? 0;
  }

  /** `uids` are all that have a folder. */
  async measure(uids: string[]): Promise<void> {
    const due = uids.filter((uid) => !this.#finalMeasureOf(uid));
    const fresh = await this.#take(due);
    const latest = uids.map((uid) => [uid, fresh.get(uid) ?? this.#measures?.get(uid)] as const);
    this.#measures = new Map(latest.flatMap(([uid, measure]) => (measure ? [[uid, measure]] : [])));
  }

  async measureAgain(uid: string): Promise<void> {
    for (const entry of await this.#take([uid])) this.#measures?.set(...entry);
  }

  #finalMeasureOf(uid: string): Measure | undefined {
    const [measure, attempt] = [this.#measures?.get(uid), finishedAttemptOf(this.#runs.byUid(uid))];
    return attempt !== undefined && measure?.finishedAttempt === attempt ? measure : undefined;
  }

  async #take(uids: string[]): Promise<Map<string, Measure>> {
    const measures = new Map(
      uids.map((uid) => [
        uid,
        { finishedAttempt: finishedAttemptOf(this.#runs.byUid(uid)), bytes: 0, expirableBytes: 0 },
      ]),
    );
    for (const folder of uids.length > maxSingleListings ? ["runs"] : uids.map(runFolder)) {
      for await (const { key, size } of this.#blobs.list(folder)) {
        const [, uid = "", ...names] = key.split("/");
        const measure = measures.get(uid);
        if (!measure) continue;
        measure.bytes += size;
        if (isExpirable(names.join("/"), measure.finishedAttempt)) measure.expirableBytes += size;
      }
    }
    return measures;
  }
}
