import type { V1Namespace } from "@kubernetes/client-node";
import type { PullRequestRun } from "../../crds/pull-request-run.ts";
import { hasCode } from "../kube/client.ts";
import { collectionPath } from "../kube/paths.ts";
import { findRun, keyOf } from "../kube/runs.ts";
import { watch } from "../kube/watch.ts";
import { labelKeys, runAnnotation } from "../manifests/sandbox.ts";
import type { Deps } from "./deps.ts";
import { PodWatches } from "./pod-watches.ts";
import { awaitsPublishing, ensurePublished } from "./publisher.ts";
import { KeyedQueue } from "./queue.ts";
import { reconcile } from "./reconcile.ts";

export interface Controller {
  enqueue(runKey: string): void;
  stop(): Promise<void>;
}

/** Connects the watches to the two queues. */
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

  const publishing = new KeyedQueue({
    // One at a time, so that two runs of one pull request cannot both find no comment and make one each.
    concurrency: 1,
    backoff: { firstMs: 2000, longestMs: 300_000 },
    async handle(key) {
      const run = await findRun(kube, key);
      if (run) await ensurePublished(run, deps).finally(() => enqueue(key));
      return undefined;
    },
    onError: (run, err) => log.warn({ run, err }, "Could not publish"),
  });

  const watching = new AbortController();
  const common = { signal: watching.signal, onError: (err: unknown) => log.warn({ err }, "A watch failed") };
  void watch<PullRequestRun>(kube, {
    ...common,
    path: collectionPath("PullRequestRun"),
    onObject(run) {
      enqueue(keyOf(run));
      if (awaitsPublishing(run)) publishing.add(keyOf(run));
    },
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
    async stop() {
      watching.abort();
      await Promise.all([reconciling.stop(), publishing.stop()]);
      podWatches.stop();
    },
  };
}
