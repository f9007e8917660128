import type { PullRequestRun } from "../../crds/pull-request-run.ts";
import type { Deps } from "../deps.ts";
import { findRun, keyOf, restartRun } from "../kube/runs.ts";
import { KeyedQueue } from "../queue/keyed-queue.ts";
import { conditionOf } from "../run/status.ts";
import { recordLifeMs, type Thread } from "../store/pull-records.ts";
import { publishThread } from "./publish-thread.ts";
import { threadKey, threadOf } from "./thread.ts";

/** Publishing has a queue of its own, so GitHub can delay nothing else. Its keys are threads, which outlive runs. */
export class Publisher {
  readonly #deps: Deps;
  readonly #onPublished: (runKey: string) => void;
  readonly #threads = new Map<string, { thread: Thread; runKeys: Set<string> }>();
  /** The thread that each run named when it was last seen. */
  readonly #threadKeys = new Map<string, string>();
  readonly #queue: KeyedQueue;

  constructor(deps: Deps, onPublished: (runKey: string) => void) {
    this.#deps = deps;
    this.#onPublished = onPublished;
    this.#queue = new KeyedQueue({
      // GitHub asks for writes one at a time.
      concurrency: 1,
      backoff: { firstMs: 2000, longestMs: 300_000 },
      handle: (key) => this.#publish(key),
      onError: (thread, err) => {
        deps.metrics.publishErrors.inc();
        for (const run of this.#threads.get(thread)?.runKeys ?? [undefined])
          deps.log.warn({ run, thread, err }, "Could not publish");
      },
    });
  }

  see(run: PullRequestRun): void {
    // It may have named another thread until now.
    this.lose(keyOf(run));
    const thread = threadOf(run);
    if (!thread) return;
    const key = this.#follow(thread, keyOf(run));
    this.#threadKeys.set(keyOf(run), key);
    // After a restart, new verdicts do not wait behind thousands that were posted long ago.
    if (conditionOf(run.status, "Published")?.status === "True") this.#queue.addForSpareTime(key);
    else this.#queue.add(key);
  }

  lose(runKey: string): void {
    const key = this.#threadKeys.get(runKey);
    this.#threadKeys.delete(runKey);
    if (key) this.#queue.add(key);
  }

  get isIdle(): boolean {
    return this.#queue.isIdle;
  }

  /** Takes up what a run has left open while the operator was down, and drops old records. */
  sweep(): Promise<void> {
    return this.#deps.store.threads.sweep(({ thread, speaker, openSha, isDeployed }, writtenAt) => {
      if (speaker && (openSha || isDeployed)) this.#queue.add(this.#follow(thread, speaker.key));
      return writtenAt < this.#deps.now() - recordLifeMs;
    });
  }

  stop(): Promise<void> {
    return this.#queue.stop();
  }

  #follow(thread: Thread, runKey: string): string {
    const key = threadKey(thread);
    this.#threads.set(key, { thread, runKeys: (this.#threads.get(key)?.runKeys ?? new Set<string>()).add(runKey) });
    return key;
  }

  async #publish(key: string): Promise<undefined> {
    const { kube, store } = this.#deps;
    const { thread, runKeys } = this.#threads.get(key) ?? {};
    if (!thread || !runKeys) return;
    // After a restart, the run that spoke may not have been listed yet.
    const speaker = (await store.threads.read(key))?.speaker;
    const runs: PullRequestRun[] = [];
    for (const runKey of new Set([...runKeys, ...(speaker ? [speaker.key] : [])])) {
      // Removed first, so that an event during the read is not lost.
      runKeys.delete(runKey);
      const run = await findRun(kube, runKey).catch((error) => {
        runKeys.add(runKey);
        throw error;
      });
      const named = run && threadOf(run);
      if (!run || !named || threadKey(named) !== key) continue;
      runKeys.add(runKey);
      runs.push(run);
    }
    await publishThread(thread, runs, {
      ...this.#deps,
      restart: (run) => restartRun(kube, run, `attempt-${run.status.attempt}`),
      onNoted: (run) => this.#onPublished(keyOf(run)),
    });
    if (runKeys.size === 0) this.#threads.delete(key);
  }
}
