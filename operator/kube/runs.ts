import { type PullRequestRun, type RunStatus, rerunAnnotation } from "../../crds/pull-request-run.ts";
import type { KubeClient } from "./client.ts";
import { objectPath } from "./paths.ts";

export const keyOf = ({ metadata }: Pick<PullRequestRun, "metadata">): string =>
  `${metadata.namespace}/${metadata.name}`;

export function findRun(kube: KubeClient, key: string): Promise<PullRequestRun | undefined> {
  const [namespace, name = ""] = key.split("/");
  return kube.find(objectPath("PullRequestRun", { namespace, name }));
}

/** The same `cause` again starts nothing. */
export const restartRun = (kube: KubeClient, { metadata }: PullRequestRun, cause: string): Promise<void> =>
  kube.mergePatch(objectPath("PullRequestRun", metadata), { metadata: { annotations: { [rerunAnnotation]: cause } } });

/** It carries the resource version, so it fails when the run has changed since it was read. */
export const replaceStatus = (kube: KubeClient, run: PullRequestRun, status: RunStatus): Promise<PullRequestRun> =>
  kube.replace(`${objectPath("PullRequestRun", run.metadata)}/status`, { ...run, status });
