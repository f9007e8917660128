import type { V1Namespace } from "@kubernetes/client-node";
import { parseDuration } from "../../lib/duration.ts";
import type { Deps } from "../deps.ts";
import type { KubeClient } from "../kube/client.ts";
import { collectionPath } from "../kube/paths.ts";
import { buildSuffix, labelKeys, namespaceName, runAnnotation } from "../manifests/sandbox.ts";

type Clocked = Pick<Deps, "settings" | "now">;

export const nameOf = ({ metadata }: V1Namespace): string => metadata?.name ?? "";

export const isTerminating = ({ metadata }: V1Namespace): boolean => metadata?.deletionTimestamp !== undefined;

/** The run for which we made a namespace. A label can be copied, so its name must also be one that the run would give. */
export function ownerOf(namespace: V1Namespace): { key: string; uid: string } | undefined {
  const { labels, annotations } = namespace.metadata ?? {};
  const [uid, key] = [labels?.[labelKeys.runUid], annotations?.[runAnnotation]];
  const [, sandbox, attempt] = new RegExp(`^(.*-(\\d+))(?:${buildSuffix})?$`).exec(nameOf(namespace)) ?? [];
  if (labels?.[labelKeys.managedBy] !== "trialrun" || !uid || !key || !/^[a-f0-9-]{36}$/.test(uid)) return undefined;
  const metadata = { name: key.split("/")[1] ?? "", uid };
  return sandbox === namespaceName({ metadata }, Number(attempt)) ? { key, uid } : undefined;
}

export const isStuck = ({ metadata }: V1Namespace, { settings, now }: Clocked): boolean =>
  metadata?.deletionTimestamp !== undefined &&
  now() - new Date(metadata.deletionTimestamp).getTime() > parseDuration(settings.queue.stuckAfter);

/** In the words of the cluster's namespace controller. */
export function describeStuck(namespace: V1Namespace): string {
  const { metadata, spec, status } = namespace;
  const causes = (status?.conditions ?? []).filter(({ status }) => status === "True").map(({ message }) => message);
  const finalizers = [...(metadata?.finalizers ?? []), ...(spec?.finalizers ?? [])];
  const cause = causes.length > 0 ? causes.join(". ") : `It has the finalizers ${finalizers.join(", ")}`;
  return `The namespace ${nameOf(namespace)} is stuck terminating. ${cause}.`;
}

/** Our namespaces, as the watch last saw them. */
export class Namespaces {
  readonly #byName = new Map<string, { key: string; uid: string; namespace: V1Namespace }>();

  /** Returns the key of the run that it belongs to, if it is ours. */
  set(namespace: V1Namespace): string | undefined {
    const owner = ownerOf(namespace);
    if (!owner) return this.delete(nameOf(namespace));
    this.#byName.set(nameOf(namespace), { ...owner, namespace });
    return owner.key;
  }

  delete(name: string): string | undefined {
    const key = this.#byName.get(name)?.key;
    this.#byName.delete(name);
    return key;
  }

  all() {
    return [...this.#byName.values()];
  }

  seenOf(key: string): V1Namespace[] {
    return this.all().flatMap((entry) => (entry.key === key ? [entry.namespace] : []));
  }

  /** Afresh. It includes those that an earlier run of the same name has left. */
  async read(kube: KubeClient, key: string, uid: string | undefined): Promise<V1Namespace[]> {
    const uids = new Set([uid, ...this.seenOf(key).map((namespace) => ownerOf(namespace)?.uid)].filter(Boolean));
    if (uids.size === 0) return [];
    const labelSelector = `${labelKeys.runUid} in (${[...uids].join()})`;
    const labelled = await kube.list<V1Namespace>(collectionPath("Namespace"), { labelSelector });
    return labelled.filter((namespace) => ownerOf(namespace)?.key === key);
  }
}
