import type { PullRequestRun } from "../../crds/pull-request-run.ts";
import { attemptIdOf } from "../attempt-id.ts";
import { objectPath } from "../kube/paths.ts";
import { runnerPodName } from "../manifests/runner-pod.ts";
import { labelKeys } from "../manifests/sandbox.ts";
import { previewUrl } from "../preview/address.ts";
import type { Deps } from "./deps.ts";
import { sandboxExpiryOf } from "./lifetime.ts";
import type { Pass } from "./pass.ts";

/** Where the runner has left head up: opens the way to it, and frees what base holds. */
export async function keepHead({ files, pods, sandbox: { namespace }, deps }: Pass): Promise<void> {
  const address = pods.get(runnerPodName)?.status?.podIP;
  if (!address || !(await files.progress.read())?.preview) return;
  await files.runnerAddress.write(address);
  for (const [name, pod] of pods) {
    if (pod?.metadata?.labels?.[labelKeys.side] === "base")
      await deps.kube.remove(objectPath("Pod", { namespace, name }));
  }
}

export async function previewUrlOf(run: PullRequestRun, deps: Deps): Promise<string | undefined> {
  const id = attemptIdOf(run);
  const isUp = sandboxExpiryOf(run) > deps.now() && (await deps.store.attempt(id).runnerAddress.exists());
  return isUp ? previewUrl(deps, id) : undefined;
}
