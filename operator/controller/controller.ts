import type { V1Namespace } from "@kubernetes/client-node";
import type { PullRequestRun } from "../../crds/pull-request-run.ts";
import type { WatchedRepository } from "../../crds/watched-repository.ts";
import { hasCode } from "../kube/client.ts";
import { collectionPath } from "../kube/paths.ts";
import { keyOf } from "../kube/runs.ts";
import { watch } from "../kube/watch.ts";
import { labelKeys, runAnnotation } from "../manifests/sandbox.ts";
import { Merges } from "../memory/merges.ts";
import { Publisher } from "../publish/publisher.ts";
import { Watcher } from "../watcher/watcher.ts";
import type { Deps } from "./deps.ts";
import { PodWatches } from "./pod-watches.ts";
import { KeyedQueue } from "./queue.ts";
import { reconcile } from "./reconcile.ts";

const sweepEveryMs = 3_600_000;

export interface Controller {
  enqueue(runKey: string): void;
  notify: Watcher["notify"];
  hear: Watcher["hear"];
  stop(): Promise<void>;
}

/** Connects the watches to the queues. */
export function startController(deps: Deps): Controller {
  const { kube, log } = deps;
  const enqueue = (runKey: string) => reconciling.add(runKey);
  const podWatches = new PodWatches(deps, enqueue);

  const reconciling = new KeyedQueue({
    concurrency: 8,
    backoff: { firstMs: 200, longestMs: 15_000 },
    handle: (key) => reconcile(key, deps, podWatches),
    // A conflict only means that the run changed during the pass.
    onError: (run, err) => log[hasCode(err, 409) ? "debug" : "error"]({ run, err }, "Could not reconcile"),
  });

  const publisher = new Publisher(deps, enqueue);
  const watcher = new Watcher(deps, enqueue);
  const merges = new Merges(deps);
  const sweep = () =>
    Promise.all([publisher.sweep(), watcher.sweep(), merges.sweep()]).catch((err) =>
      log.warn({ err }, "Could not sweep"),
    );
  const sweeping = setInterval(sweep, sweepEveryMs);
  void sweep();

  const watching = new AbortController();
  const common = { signal: watching.signal, onError: (err: unknown) => log.warn({ err }, "A watch failed") };
  void watch<PullRequestRun>(kube, {
    ...common,
    path: collectionPath("PullRequestRun"),
    onObject(run) {
      enqueue(keyOf(run));
      publisher.see(run);
      watcher.seeRun(run);
      merges.see(run);
    },
  });
  void watch<WatchedRepository>(kube, {
    ...common,
    path: collectionPath("WatchedRepository"),
    onObject: (watched) => watcher.see(watched),
  });
  void watch<V1Namespace>(kube, {
    ...common,
    path: collectionPath("Namespace"),
    labelSelector: labelKeys.runUid,
    onObject({ metadata }) {
      const runKey = metadata?.annotations?.[runAnnotation];
      if (runKey) enqueue(runKey);
    },
  });

  return {
    enqueue,
    notify: (repository, number) => watcher.notify(repository, number),
    hear: (repository) => watcher.hear(repository),
    async stop() {
      watching.abort();
      clearInterval(sweeping);
      await Promise.all([reconciling.stop(), publisher.stop(), watcher.stop(), merges.stop()]);
      podWatches.stop();
    },
  };
}
