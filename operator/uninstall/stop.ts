import { collectionPath, objectPath } from "../kube/paths.ts";
import { holdsWithin, runHook } from "./hook.ts";

// Stops the operator. A Job of its own, since the next one needs the volume, which only one node can have at a time.

await runHook(async ({ kube, settings, log }) => {
  const { namespace, service: name, podLabels } = settings.operator;
  const scale = `${objectPath("Deployment", { namespace, name })}/scale`;
  if (await kube.find(scale)) await kube.mergePatch(scale, { spec: { replicas: 0 } });
  const labelSelector = String(Object.entries(podLabels).map((pair) => pair.join("=")));
  const hasStopped = async () => (await kube.list(collectionPath("Pod", namespace), { labelSelector })).length === 0;
  // The pod of a node that is gone stays listed, and does nothing.
  if (!(await holdsWithin(30_000, hasStopped))) log.warn("A pod of the operator is still listed");
});
