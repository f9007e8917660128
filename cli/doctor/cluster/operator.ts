import type { V1PersistentVolumeClaim, V1Pod, V1StorageClass } from "@kubernetes/client-node";
import { failure, type Outcome, ok, warning } from "../check.ts";
import type { Api } from "./api.ts";
import type { Cluster } from "./cluster.ts";
import type { Installation } from "./installation.ts";
import { troubleOf } from "./pods.ts";

export function operatorPods(api: Api, { deployment, namespace }: Installation): Promise<V1Pod[]> {
  const labels = Object.entries(deployment.spec?.selector.matchLabels ?? {}).map((label) => label.join("="));
  return api.list("pods", `--namespace=${namespace}`, `--selector=${labels.join()}`);
}

export async function operator(cluster: Cluster): Promise<Outcome> {
  const installation = await cluster.installation();
  if (!installation) {
    const where = cluster.namespace ? ` in ${cluster.namespace}` : "";
    return warning(`It is not installed${where}.`, "Install the chart, and ask again.");
  }
  const { name, namespace, deployment } = installation;
  const [ready, wanted] = [deployment.status?.readyReplicas ?? 0, deployment.spec?.replicas ?? 1];
  const seen = `${namespace}/${name} has ${ready} of ${wanted} replicas ready`;
  if (wanted === 0) return failure(`${namespace}/${name} is scaled to zero.`, "Scale it up, or run helm upgrade.");
  if (ready >= wanted) return ok(seen);
  const trouble = (await operatorPods(cluster.api, installation)).map(troubleOf).find(Boolean);
  return (ready > 0 ? warning : failure)(
    trouble ? `${seen}: ${trouble}` : `${seen}.`,
    `See: kubectl logs --namespace ${namespace} deployment/${name}`,
  );
}

export async function storage({ api, installation }: Cluster): Promise<Outcome> {
  const { deployment, namespace } = (await installation()) ?? {};
  if (!deployment) return judgeClasses(await api.list<V1StorageClass>("storageclasses"));
  const claims = deployment.spec?.template.spec?.volumes?.map((volume) => volume.persistentVolumeClaim?.claimName);
  const name = claims?.find(Boolean);
  if (!name) return ok("The operator needs no volume");
  const claim = await api.find<V1PersistentVolumeClaim>("persistentvolumeclaim", name, namespace);
  return claim?.status?.phase === "Bound"
    ? ok(`The operator's claim ${name} is bound`)
    : failure(
        `The operator's claim ${name} is ${claim?.status?.phase ?? "missing"}.`,
        "Make a StorageClass the default, or set persistence.storageClassName or persistence.existingClaim.",
      );
}

export function judgeClasses(storageClasses: V1StorageClass[]): Outcome {
  const chosen = storageClasses.find(
    ({ metadata }) => metadata?.annotations?.["storageclass.kubernetes.io/is-default-class"] === "true",
  );
  if (chosen) return ok(`The default StorageClass is ${chosen.metadata?.name}`);
  const names = storageClasses.map(({ metadata }) => metadata?.name);
  return names.length > 0
    ? warning("No StorageClass is the default.", `Set persistence.storageClassName to ${names.join(" or ")}.`)
    : warning("There is no StorageClass.", "Add one, or set persistence.existingClaim, or use object storage.");
}

export async function classes({ api, installation }: Cluster): Promise<Outcome> {
  const { sandbox, deployment } = (await installation()) ?? {};
  const named = [
    ["RuntimeClass", sandbox?.runtimeClassName, "sandbox.runtimeClassName"],
    ["PriorityClass", sandbox?.priorityClassName, "sandbox.priorityClassName"],
    ["PriorityClass", deployment?.spec?.template.spec?.priorityClassName, "priorityClassName"],
  ] as const;
  const found: string[] = [];
  for (const [kind, name, value] of named) {
    if (!name) continue;
    if (!(await api.find(kind, name))) return failure(`There is no ${kind} ${name}.`, `Make it, or change ${value}.`);
    found.push(`${kind} ${name}`);
  }
  return ok(found.length > 0 ? `Found ${found.join(", ")}` : "No RuntimeClass or PriorityClass is named");
}
