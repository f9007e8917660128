import type { V1Namespace } from "@kubernetes/client-node";
import pLimit from "p-limit";
import type { PullRequestRun } from "../../crds/pull-request-run.ts";
import type { KubeClient } from "../../operator/kube/client.ts";
import { collectionPath } from "../../operator/kube/paths.ts";
import { watch } from "../../operator/kube/watch.ts";
import { labelKeys } from "../../operator/manifests/sandbox.ts";
import { waitUntil } from "../../test/cluster/harness/wait.ts";
import { teamNamespace } from "../../test/cluster/support/installation.ts";
import { runManifest } from "../../test/cluster/support/runs.ts";
import { cpuSeconds, memory, requests, writes } from "./probe.ts";
import type { SimulatedSandboxes } from "./sandboxes.ts";

/** Applies `size` runs at once, spread over the repositories, and waits until each has ended and left no namespace. */
export async function burst(kube: KubeClient, sandboxes: SimulatedSandboxes, size: number, repositories: string[]) {
  const [finished, namespaces] = [new Map<string, PullRequestRun["status"]>(), new Set<string>()];
  let mostAtOnce = 0;
  const watching = new AbortController();
  const common = { signal: watching.signal, onError: console.error };
  void watch<PullRequestRun>(kube, {
    ...common,
    path: collectionPath("PullRequestRun"),
    onObject({ metadata, status }) {
      if (metadata.name.startsWith(`of-${size}-`) && status.verdict) finished.set(metadata.uid, status);
    },
  });
  void watch<V1Namespace>(kube, {
    ...common,
    path: collectionPath("Namespace"),
    labelSelector: labelKeys.runUid,
    onObject({ metadata }) {
      mostAtOnce = Math.max(mostAtOnce, namespaces.add(metadata?.name ?? "").size);
    },
    onGone: ({ name }) => namespaces.delete(name),
  });

  const counters = () => Promise.all([requests(), writes(), cpuSeconds()]);
  const [before, startedAt] = [await counters(), performance.now()];
  await pLimit(20).map(Array(size).keys(), (index) => {
    const spec = { repository: repositories[index % repositories.length], head: "a".repeat(40), base: "b".repeat(40) };
    return kube.ensure(collectionPath("PullRequestRun", teamNamespace), runManifest(`of-${size}-${index}`, spec));
  });
  const isOver = () => finished.size === size && namespaces.size === 0;
  await waitUntil("every run has ended", isOver, 120 + 5 * size).catch(console.error);
  const seconds = (performance.now() - startedAt) / 1000;
  watching.abort();

  const perRun = (await counters()).map((count, index) => (count - (before[index] ?? 0)) / size);
  const rounded = (value = 0) => Number(value.toPrecision(3));
  return {
    runs: size,
    lost: size - [...finished.values()].filter(({ reason }) => reason === "BlockingFindings").length,
    "run twice": [...finished].filter(([uid, { attempt }]) => attempt !== 1 || sandboxes.runners.get(uid) !== 1).length,
    "most sandboxes": mostAtOnce,
    "s per run": rounded(seconds / size),
    "requests per run": rounded(perRun[0]),
    "writes per run": rounded(perRun[1]),
    "CPU s per run": rounded(perRun[2]),
    "peak MB": (await memory()).peak,
  };
}
