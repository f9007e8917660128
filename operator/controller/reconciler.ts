import type { V1Namespace } from "@kubernetes/client-node";
import type { PullRequestRun } from "../../crds/pull-request-run.ts";
import type { Deps } from "../deps.ts";
import { hasCode } from "../kube/client.ts";
import { hasFinalizer } from "../kube/finalizer.ts";
import { keyOf } from "../kube/runs.ts";
import { buildSuffix } from "../manifests/sandbox.ts";
import type { Occupancy } from "../monitoring/metrics.ts";
import { KeyedQueue, type QueueOptions } from "../queue/keyed-queue.ts";
import { inputsDigestOf } from "../run/lifetime.ts";
import { Admission, correctEveryMs } from "./admission.ts";
import { isStuck, isTerminating, Namespaces, nameOf } from "./namespaces.ts";
import { PodWatches } from "./pod-watches.ts";
import { reconcile } from "./reconcile.ts";

/** Every call of a pass has a timeout, so one that lasts this long will not end. */
const hungAfterMs = 15 * 60_000;

/** Decides when each run is reconciled. Nothing is, until all that exists has been seen. */
export class Reconciler {
  readonly #deps: Deps;
  readonly #queue: KeyedQueue;
  readonly #admission: Admission;
  readonly #namespaces = new Namespaces();
  readonly #podWatches: PodWatches;
  readonly #dueAtStart = new Set<string>();
  #correcting?: NodeJS.Timeout;

  constructor(deps: Deps, createQueue = (options: QueueOptions) => new KeyedQueue(options)) {
    const { log, metrics } = deps;
    this.#deps = deps;
    this.#admission = new Admission(deps.settings.queue, (key) => this.enqueue(key));
    this.#podWatches = new PodWatches(deps, (key) => this.enqueue(key));
    const working = { admission: this.#admission, namespaces: this.#namespaces, podWatches: this.#podWatches };
    this.#queue = createQueue({
      concurrency: 8,
      backoff: { firstMs: 200, longestMs: 15_000 },
      isUrgent: (key) => this.#admission.hasPlace(key),
      handle(key) {
        const stopTimer = metrics.reconcileSeconds.startTimer();
        return reconcile(key, deps, working).finally(stopTimer);
      },
      onError(run, err) {
        // A conflict only means that the run changed during the pass.
        if (hasCode(err, 409)) return log.debug({ run, err }, "The run changed during a pass");
        metrics.reconcileErrors.inc();
        log.error({ run, err }, "Could not reconcile");
      },
    });
  }

  start(): void {
    const { runs, isUninstalling } = this.#deps;
    for (const { key } of this.#namespaces.all()) if (!runs.get(key)) this.#count(key, undefined);
    runs.isSynced = true;
    this.#admission.open();
    for (const key of this.#dueAtStart) this.#queue.add(key);
    this.#dueAtStart.clear();
    // Settings may have changed what their status should say.
    if (!isUninstalling) for (const { key } of runs.all()) this.#queue.addForSpareTime(key);
    this.#correcting = setInterval(() => this.#admission.correctPositions(), correctEveryMs);
  }

  enqueue(key: string): void {
    if (this.#deps.runs.isSynced) this.#queue.add(key);
    else this.#dueAtStart.add(key);
  }

  seeRun(run: PullRequestRun): void {
    const { runs } = this.#deps;
    runs.set(run);
    if (!runs.isSynced) this.#count(keyOf(run), run);
    if (runs.isSynced || !isAtRest(run)) this.enqueue(keyOf(run));
  }

  loseRun(key: string): void {
    this.#deps.runs.delete(key);
    this.enqueue(key);
  }

  seeNamespace(namespace: V1Namespace): void {
    const key = this.#namespaces.set(namespace);
    if (key) this.enqueue(key);
  }

  loseNamespace(name: string): void {
    const key = this.#namespaces.delete(name);
    // Only a pass frees its place, and the run may be waiting out GitHub's rate limit.
    if (key && this.#deps.runs.isSynced) this.#queue.hurry(key);
    else if (key) this.enqueue(key);
  }

  get occupancy(): Occupancy {
    const sandboxes = { running: 0, kept: 0, terminating: 0, stuck: 0 };
    for (const { key, namespace } of this.#namespaces.all()) {
      if (isStuck(namespace, this.#deps)) sandboxes.stuck++;
      else if (nameOf(namespace).endsWith(buildSuffix)) continue;
      else if (isTerminating(namespace)) sandboxes.terminating++;
      else sandboxes[this.#deps.runs.get(key)?.verdict ? "kept" : "running"]++;
    }
    return { sandboxes, queueLength: this.#admission.length };
  }

  get isIdle(): boolean {
    return this.#queue.isIdle;
  }

  get isHung(): boolean {
    return this.#queue.busyMs > hungAfterMs;
  }

  async stop(): Promise<void> {
    clearInterval(this.#correcting);
    await this.#queue.stop();
    this.#podWatches.stop();
  }

  #count(key: string, run: PullRequestRun | undefined): void {
    const present = this.#namespaces.seenOf(key).filter((namespace) => !isStuck(namespace, this.#deps));
    this.#admission.count(key, run, present);
  }
}

const isAtRest = (run: PullRequestRun) =>
  run.status.verdict !== undefined && !hasFinalizer(run) && run.status.inputsDigest === inputsDigestOf(run);
