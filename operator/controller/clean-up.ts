import type { V1Namespace } from "@kubernetes/client-node";
import type { PullRequestRun } from "../../crds/pull-request-run.ts";
import type { Deps } from "../deps.ts";
import { objectPath } from "../kube/paths.ts";
import { buildNamespaceOf } from "../manifests/sandbox.ts";
import { attemptIdOf } from "../run/attempt-id.ts";
import { keepMsOf } from "../run/lifetime.ts";
import { isTerminating, nameOf, ownerOf } from "./namespaces.ts";

/** Deletes the namespaces that the recorded status does not call for. Without a run, that is all of them. */
export async function removeNamespaces(run: PullRequestRun | undefined, namespaces: V1Namespace[], deps: Deps) {
  const { namespace: own = "", verdict } = run?.status ?? {};
  const wanted = !run || keepMsOf(run, deps) <= 0 ? [] : verdict ? [own] : [own, buildNamespaceOf(own)];
  for (const namespace of namespaces) {
    const name = nameOf(namespace);
    if (wanted.includes(name) || isTerminating(namespace)) continue;
    const owner = ownerOf(namespace);
    await deps.kube.remove(objectPath("Namespace", { name }), namespace.metadata?.uid);
    if (!owner || owner.uid === run?.metadata.uid) continue;
    deps.log.info({ run: owner.key, namespace: name }, "Removed a namespace whose run is gone");
    await forgetRun(owner, deps);
  }
}

/** Removes what the recorded status no longer calls for from the store. */
export async function removeFiles(run: PullRequestRun, deps: Deps): Promise<void> {
  const id = attemptIdOf(run);
  const files = deps.store.attempt(id);
  if (run.status.verdict) deps.downloads.release(id.uid);
  await deps.store.removeEarlierAttempts(id);
  if (!run.status.verdict) return;
  await files.grant.remove();
  if (keepMsOf(run, deps) <= 0) await files.runnerAddress.remove();
}

/** For a run that is gone. What cannot be removed now is left to retention. */
export async function forgetRun({ key, uid }: { key: string; uid: string }, { store, downloads, log }: Deps) {
  downloads.release(uid);
  await store.removeRun(uid).catch((err) => log.warn({ run: key, err }, "Could not remove a deleted run's files"));
}
