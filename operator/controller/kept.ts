import type { PullRequestRun } from "../../crds/pull-request-run.ts";
import type { Deps } from "../deps.ts";
import { hasCode } from "../kube/client.ts";
import { objectPath } from "../kube/paths.ts";
import { runnerPodName } from "../manifests/runner-pod.ts";
import { labelKeys } from "../manifests/sandbox.ts";
import { previewUrl } from "../preview/address.ts";
import { attemptIdOf } from "../run/attempt-id.ts";
import { keepMsOf } from "../run/lifetime.ts";
import type { Pass } from "./pass.ts";
import { isDispensablePod } from "./pod-health.ts";
import { together } from "./together.ts";

/** Where the runner has left head up: opens the way to it, and frees what base holds. */
export async function keepHead({ files, pods, sandbox: { namespace }, deps }: Pass): Promise<void> {
  const address = pods.get(runnerPodName)?.status?.podIP;
  if (!address || !(await files.progress.read())?.preview) return;
  await files.runnerAddress.write(address);
  const ofBase = [...pods].filter(([, pod]) => pod?.metadata?.labels?.[labelKeys.side] === "base");
  await together(ofBase.map(([name]) => deps.kube.remove(objectPath("Pod", { namespace, name }))));
}

/** The namespace may outlive the verdict, however the run has ended. What a model wrote does not. */
export async function removeDispensablePods({ files, sandbox: { namespace }, deps }: Pass): Promise<void> {
  const names = ((await files.podNames.read()) ?? []).filter(isDispensablePod);
  await together(names.map((name) => deps.kube.remove(objectPath("Pod", { namespace, name })))).catch((error) => {
    // Our rights in a namespace go when it does.
    if (!hasCode(error, 403)) throw error;
  });
}

export async function previewUrlOf(run: PullRequestRun, deps: Deps): Promise<string | undefined> {
  const id = attemptIdOf(run);
  const isUp = keepMsOf(run, deps) > 0 && (await deps.store.attempt(id).runnerAddress.exists());
  return isUp ? previewUrl(deps, id) : undefined;
}
