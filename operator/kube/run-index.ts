import type { PullRequestRun, RunStatus } from "../../crds/pull-request-run.ts";
import { watcherOf } from "../run/owner.ts";
import { hasFinalizer } from "./finalizer.ts";
import { keyOf } from "./runs.ts";

/** As much of a run as is worth holding for ten thousand of them. */
export interface RunDigest
  extends Pick<RunStatus, "attempt" | "phase" | "verdict" | "reason" | "headSha" | "startTime" | "completionTime"> {
  key: string;
  uid: string;
  resourceVersion: string;
  repository: string;
  pullRequest?: number;
  createdAt?: string;
  queuePosition?: number;
  hasFinalizer?: boolean;
  /** Of the WatchedRepository that made it. */
  watcherUid?: string;
}

/** Every run, as the watch last saw it. Whatever acts on a run reads it afresh. */
export class RunIndex {
  /** Until the first list is complete, a run that is missing here may still exist. */
  isSynced = false;
  readonly #byKey = new Map<string, RunDigest>();
  readonly #byUid = new Map<string, RunDigest>();
  readonly #listeners = new Set<(key: string) => void>();

  get(key: string): RunDigest | undefined {
    return this.#byKey.get(key);
  }

  byUid(uid: string): RunDigest | undefined {
    return this.#byUid.get(uid);
  }

  all(): Iterable<RunDigest> {
    return this.#byKey.values();
  }

  set(run: PullRequestRun): void {
    const { uid, resourceVersion, creationTimestamp: createdAt } = run.metadata;
    const { repository, pullRequest } = run.spec;
    const { attempt, phase, verdict, reason, headSha, startTime, completionTime, queuePosition } = run.status;
    const key = keyOf(run);
    const status = { attempt, phase, verdict, reason, headSha, startTime, completionTime, queuePosition };
    const digest = {
      key,
      uid,
      resourceVersion,
      repository,
      pullRequest,
      createdAt,
      hasFinalizer: hasFinalizer(run),
      watcherUid: watcherOf(run)?.uid,
      ...status,
    };
    this.#byUid.delete(this.#byKey.get(key)?.uid ?? "");
    this.#byKey.set(key, digest);
    this.#byUid.set(uid, digest);
    this.#tell(key);
  }

  delete(key: string): void {
    this.#byUid.delete(this.#byKey.get(key)?.uid ?? "");
    if (this.#byKey.delete(key)) this.#tell(key);
  }

  /** Returns the way to stop listening. */
  onChange(listener: (key: string) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  #tell(key: string): void {
    for (const listener of this.#listeners) listener(key);
  }
}
