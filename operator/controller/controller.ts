import type { V1Namespace } from "@kubernetes/client-node";
import type { PullRequestRun } from "../../crds/pull-request-run.ts";
import type { WatchedRepository } from "../../crds/watched-repository.ts";
import { runDeleted } from "../audit/resources.ts";
import type { Deps } from "../deps.ts";
import { collectionPath } from "../kube/paths.ts";
import { type WatchOptions, watch } from "../kube/watch.ts";
import { labelKeys } from "../manifests/sandbox.ts";
import { Merges } from "../memory/merges.ts";
import { Publisher } from "../publish/publisher.ts";
import { Retention } from "../store/retention.ts";
import { Watcher } from "../watcher/watcher.ts";
import { forgetRun } from "./clean-up.ts";
import { Reconciler } from "./reconciler.ts";

const sweepEveryMs = { records: 3_600_000, files: 300_000 };

/** Connects the watches to the queues. */
export class Controller {
  readonly reconciler: Reconciler;
  readonly watcher: Watcher;
  readonly retention: Retention;
  readonly #deps: Deps;
  readonly #publisher: Publisher;
  readonly #merges: Merges;
  readonly #stopping = new AbortController();

  constructor(deps: Deps) {
    this.#deps = deps;
    this.reconciler = new Reconciler(deps);
    const enqueue = (runKey: string) => this.reconciler.enqueue(runKey);
    this.#publisher = new Publisher(deps, enqueue);
    this.watcher = new Watcher(deps, enqueue);
    this.#merges = new Merges(deps);
    this.retention = new Retention(deps);
  }

  /** Resolves once every namespace and run has been listed. */
  async start(): Promise<void> {
    // Namespaces first, so that each run is counted with what it holds.
    await this.#watch<V1Namespace>({
      path: collectionPath("Namespace"),
      labelSelector: labelKeys.runUid,
      onObject: (namespace) => this.reconciler.seeNamespace(namespace),
      onGone: ({ name }) => this.reconciler.loseNamespace(name),
    });
    await this.#watch<PullRequestRun>({
      path: collectionPath("PullRequestRun"),
      onObject: (run) => this.#see(run),
      onGone: (identity) => this.#lose({ key: `${identity.namespace}/${identity.name}`, uid: identity.uid }),
    });
    this.reconciler.start();
    if (this.#deps.isUninstalling) return;

    void this.#watch<WatchedRepository>({
      path: collectionPath("WatchedRepository"),
      onObject: (watched) => this.watcher.see(watched),
      onGone: ({ namespace, name }) => this.watcher.lose(`${namespace}/${name}`),
    });
    this.#repeat(sweepEveryMs.files, () => this.retention.sweep());
    this.#repeat(sweepEveryMs.records, () =>
      Promise.all([this.#publisher.sweep(), this.watcher.sweep(), this.#merges.sweep()]),
    );
  }

  /** Every run has been reconciled, and GitHub has been told. */
  get isIdle(): boolean {
    return this.reconciler.isIdle && this.#publisher.isIdle;
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    await Promise.all([this.reconciler, this.#publisher, this.watcher, this.#merges].map((part) => part.stop()));
  }

  #see(run: PullRequestRun): void {
    this.reconciler.seeRun(run);
    this.#publisher.see(run);
    if (this.#deps.isUninstalling) return;
    this.watcher.seeRun(run);
    this.#merges.see(run);
  }

  #lose(run: { key: string; uid: string }): void {
    const last = this.#deps.runs.byUid(run.uid);
    if (last) this.#deps.audit.record(runDeleted(last));
    this.reconciler.loseRun(run.key);
    this.#publisher.lose(run.key);
    this.watcher.loseRun(run.key);
    void forgetRun(run, this.#deps);
  }

  /** Resolves after the first list. */
  #watch<T>(options: Pick<WatchOptions<T>, "path" | "labelSelector" | "onObject" | "onGone">): Promise<void> {
    const { kube, log } = this.#deps;
    const onError = (err: unknown) => log.warn({ path: options.path, err }, "A watch failed");
    return new Promise(
      (onListed) => void watch(kube, { ...options, onListed, onError, signal: this.#stopping.signal }),
    );
  }

  #repeat(everyMs: number, sweep: () => Promise<unknown>): void {
    const once = () => sweep().catch((err) => this.#deps.log.warn({ err }, "Could not sweep"));
    const timer = setInterval(once, everyMs);
    this.#stopping.signal.addEventListener("abort", () => clearInterval(timer));
    void once();
  }
}
