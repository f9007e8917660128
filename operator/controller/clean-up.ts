import type { V1Namespace } from "@kubernetes/client-node";
import { apiGroup, type PullRequestRun } from "../../crds/pull-request-run.ts";
import { attemptIdOf } from "../attempt-id.ts";
import { runDeleted } from "../audit/resources.ts";
import { collectionPath, objectPath } from "../kube/paths.ts";
import { setFinalizers } from "../kube/runs.ts";
import { buildNamespaceOf, labelKeys } from "../manifests/sandbox.ts";
import type { Deps } from "./deps.ts";
import { sandboxExpiryOf } from "./lifetime.ts";

/** A namespaced object cannot own a namespace, so nothing but this finalizer would remove one. */
const finalizer = `${apiGroup}/sandbox`;

const recheckMs = 10_000;

export async function ensureFinalizer(run: PullRequestRun, { kube }: Deps): Promise<PullRequestRun> {
  const { finalizers = [], deletionTimestamp } = run.metadata;
  return deletionTimestamp || finalizers.includes(finalizer)
    ? run
    : setFinalizers(kube, run, [...finalizers, finalizer]);
}

export const isReleased = ({ metadata }: PullRequestRun): boolean =>
  metadata.deletionTimestamp !== undefined && !metadata.finalizers?.includes(finalizer);

/** Removes whatever the recorded status no longer calls for. Resolves to the time until there may be more. */
export async function cleanUp(run: PullRequestRun, deps: Deps): Promise<number | undefined> {
  const { kube, store } = deps;
  const id = attemptIdOf(run);
  await store.removeEarlierAttempts(id);
  if (run.status.verdict) {
    await store.attempt(id).grant.remove();
    deps.downloads.release(id.uid);
  }

  const keepMs = sandboxExpiryOf(run) - deps.now();
  if (keepMs <= 0) await store.attempt(id).runnerAddress.remove();
  const { namespace: own = "", verdict } = run.status;
  const wanted = keepMs <= 0 ? [] : verdict ? [own] : [own, buildNamespaceOf(own)];
  const namespaces = await kube.list<V1Namespace>(collectionPath("Namespace"), {
    labelSelector: `${labelKeys.runUid}=${id.uid}`,
  });
  for (const { metadata: { name = "", deletionTimestamp } = {} } of namespaces) {
    if (!wanted.includes(name) && !deletionTimestamp) await kube.remove(objectPath("Namespace", { name }));
  }

  if (!run.metadata.deletionTimestamp) return keepMs > 0 && Number.isFinite(keepMs) ? keepMs : undefined;
  if (namespaces.length > 0) return recheckMs;
  await store.removeRun(id.uid);
  await setFinalizers(kube, run, run.metadata.finalizers?.filter((name) => name !== finalizer) ?? []);
  deps.audit.record(runDeleted(run));
  return undefined;
}
