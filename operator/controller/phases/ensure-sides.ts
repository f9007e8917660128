import { isDeepStrictEqual } from "node:util";
import { builderPrefix } from "../../../crds/run-api.ts";
import { objectPath } from "../../kube/paths.ts";
import { buildNamespace } from "../../manifests/build-namespace.ts";
import { gatewayPodName } from "../../manifests/gateway-pod.ts";
import { withinSidePolicy } from "../../manifests/network-policies.ts";
import type { PodManifest } from "../../manifests/pod.ts";
import { runnerPodName } from "../../manifests/runner-pod.ts";
import { sandboxOf } from "../../manifests/sandbox.ts";
import { sidePods } from "../../manifests/side-pod.ts";
import { imageForPod } from "../../server/pull-relay.ts";
import { create, createPod } from "../create.ts";
import { type Outcome, provisioning } from "../outcome.ts";
import type { Pass, Phase } from "../pass.ts";
import { addressIfReady } from "../pod-health.ts";
import { gatewayAddressOf } from "./ensure-gateway.ts";

/** Makes the pods match the sides that the runner has asked for, and tells it where the ready ones are. */
export const ensureSides: Phase = async (pass) => {
  const { id, files, sandbox, pods, deps } = pass;
  const stored = await files.sides();
  // Read after the sides, so that it has every image that they name.
  const pinned = (await files.images.read()) ?? {};
  const sides = stored.map((side) => ({
    ...side,
    manifests: sidePods(sandbox, side, gatewayAddressOf(pass), (image) => imageForPod(deps, id, pinned, image)),
  }));
  await removeAllBut(
    pass,
    sides.flatMap(({ manifests }) => [...manifests.values()]),
  );

  const addresses: Record<string, Record<string, string>> = {};
  for (const { name, instance, manifests } of sides) {
    for (const pod of [...manifests.values()].filter(({ metadata }) => !pods.has(metadata.name))) {
      const groundwork = name.startsWith(builderPrefix) ? buildNamespace(sandbox) : [withinSidePolicy(sandbox, name)];
      const refused = (await create(pass, ...groundwork)) ?? (await createPod(pass, pod));
      if (refused) return unlessPassing(refused, pass);
    }
    const services = [...manifests].map(([service, pod]) => [service, addressIfReady(pods.get(pod.metadata.name))]);
    if (services.every(([, address]) => address)) addresses[instance] = Object.fromEntries(services);
  }
  if (!isDeepStrictEqual(addresses, await files.addresses.read())) await files.addresses.write(addresses);
  return undefined;
};

/** A pod that was removed counts against the quota for a while yet. */
async function unlessPassing(refused: Outcome, { files, deps }: Pass): Promise<Outcome> {
  const isOverQuota = refused.kind === "ended" && refused.report.reason === "ResourcesNotAllowed";
  const isRecent = deps.now() - ((await files.removedAt.read()) ?? -Infinity) < 60_000;
  return isOverQuota && isRecent ? provisioning("Waiting for removed pods to free the quota.", 1000) : refused;
}

async function removeAllBut({ files, sandbox, pods, deps }: Pass, wanted: PodManifest[]): Promise<void> {
  const keep = new Set([gatewayPodName, runnerPodName, ...wanted.map(({ metadata }) => metadata.name)]);
  for (const name of [...pods.keys()].filter((name) => !keep.has(name))) {
    // Forgotten first, so that its going is never taken for a loss.
    pods.delete(name);
    await files.removedAt.write(deps.now());
    await files.podNames.write([...pods.keys()]);
    await deps.kube.remove(objectPath("Pod", { namespace: sandboxOf(sandbox, name).namespace, name }));
  }
}
