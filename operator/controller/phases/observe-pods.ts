import type { V1Pod } from "@kubernetes/client-node";
import { hasCode } from "../../kube/client.ts";
import { collectionPath } from "../../kube/paths.ts";
import { type Sandbox, sandboxOf } from "../../manifests/sandbox.ts";
import type { Phase } from "../pass.ts";

export const namespacesOf = (sandbox: Sandbox, podNames: string[]): string[] => [
  ...new Set([sandbox.namespace, ...podNames.map((name) => sandboxOf(sandbox, name).namespace)]),
];

/** Comes before the report is read: a runner that is seen to have exited has then handed in all that it ever will. */
export const observePods: Phase = async ({ files, sandbox, deps, pods }) => {
  const names = await files.podNames.read();
  if (!names) return undefined;
  const podsIn = (namespace: string) =>
    deps.kube.list<V1Pod>(collectionPath("Pod", namespace)).catch((error) => {
      // Our rights in a namespace go when it does.
      if (hasCode(error, 403)) return [];
      throw error;
    });
  const existing = (await Promise.all(namespacesOf(sandbox, names).map(podsIn))).flat();
  const byName = new Map(existing.map((pod) => [pod.metadata?.name, pod]));
  for (const name of names) pods.set(name, byName.get(name));
  return undefined;
};
