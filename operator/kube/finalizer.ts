import { apiGroup, type PullRequestRun } from "../../crds/pull-request-run.ts";
import type { KubeClient } from "./client.ts";
import { objectPath } from "./paths.ts";

/** A namespaced object cannot own a namespace. A run has this for as long as it has one, or may get one. */
const finalizer = `${apiGroup}/sandbox`;

export const hasFinalizer = ({ metadata }: PullRequestRun): boolean =>
  metadata.finalizers?.includes(finalizer) ?? false;

/** It carries the resource version, so it fails when the run has changed since it was read. */
export async function setFinalizer(kube: KubeClient, run: PullRequestRun, isWanted: boolean): Promise<PullRequestRun> {
  if (hasFinalizer(run) === isWanted) return run;
  const { resourceVersion, finalizers: all = [] } = run.metadata;
  const finalizers = isWanted ? [...all, finalizer] : all.filter((name) => name !== finalizer);
  return kube.mergePatch(objectPath("PullRequestRun", run.metadata), { metadata: { resourceVersion, finalizers } });
}
