import { isDeepStrictEqual } from "node:util";
import { builderPrefix, isDispensable } from "../../../crds/run-api.ts";
import { messageOf } from "../../../lib/text.ts";
import { objectPath } from "../../kube/paths.ts";
import { buildNamespace } from "../../manifests/build-namespace.ts";
import { gatewayPodName } from "../../manifests/gateway-pod.ts";
import { withinSidePolicy } from "../../manifests/network-policies.ts";
import type { PodManifest } from "../../manifests/pod.ts";
import { runnerPodName } from "../../manifests/runner-pod.ts";
import { sandboxOf } from "../../manifests/sandbox.ts";
import { sidePods } from "../../manifests/side-pod.ts";
import { imageForPod } from "../../registry/pod-image.ts";
import type { StoredSide } from "../../store/attempt-files.ts";
import { create, createPod } from "../create.ts";
import { dispensableFailure } from "../dispensable.ts";
import { type Outcome, provisioning } from "../outcome.ts";
import type { Pass, Phase } from "../pass.ts";
import { addressIfReady } from "../pod-health.ts";
import { together } from "../together.ts";
import { gatewayAddressOf } from "./ensure-gateway.ts";

interface WantedSide extends StoredSide {
  /** By service. */
  manifests: Map<string, PodManifest>;
}

/** Makes the pods match the sides that the runner has asked for, and tells it which are ready and which have failed. */
export const ensureSides: Phase = async (pass) => {
  const { files, deps } = pass;
  const sides = await wantedSides(pass);
  const failures = (await files.sideFailures.read()) ?? {};
  const live = () => sides.filter(({ instance }) => !(instance in failures));
  await removeAllBut(pass, live().flatMap(podsOf));

  const needed = sides.filter(({ name }) => !isDispensable(name));
  const refusal = (await together(needed.map((side) => createPods(pass, side)))).find(Boolean);
  if (refusal) return refusal;

  let waiting: Outcome | undefined;
  for (const side of live().filter(({ name }) => isDispensable(name))) {
    const refused = await createPods(pass, side).catch((error) => provisioning(messageOf(error)));
    const pods = new Map([...pass.pods].filter(([name]) => podsOf(side).some((pod) => pod.metadata.name === name)));
    const failure = dispensableFailure({ pods, refused, ageMs: deps.now() - (side.askedAt ?? deps.now()) });
    if (failure) {
      failures[side.instance] = deps.redactor.redact(`Side ${side.name} failed. ${failure}`);
      // Stored first, so that its pods are never made again.
      await files.sideFailures.write(failures);
      await removeAllBut(pass, live().flatMap(podsOf));
      deps.log.info({ run: pass.sandbox.run.key, side: side.name, failure }, "A dispensable side failed");
    } else if (refused?.kind === "waiting") {
      waiting = { kind: "waiting", message: refused.message, recheckMs: 1000 };
    }
  }
  await recordAddresses(pass, live());
  return waiting;
};

const podsOf = ({ manifests }: WantedSide) => [...manifests.values()];

async function wantedSides(pass: Pass): Promise<WantedSide[]> {
  const { id, files, sandbox, deps } = pass;
  const stored = await files.sides();
  // Read after the sides, so that it has every image that they name.
  const pinned = (await files.images.read()) ?? {};
  return stored.map((side) => ({
    ...side,
    manifests: sidePods(sandbox, side, gatewayAddressOf(pass), (image) => imageForPod(deps, id, pinned, image)),
  }));
}

async function createPods(pass: Pass, side: WantedSide): Promise<Outcome | undefined> {
  const { sandbox, pods } = pass;
  const missing = podsOf(side).filter(({ metadata }) => !pods.has(metadata.name));
  if (missing.length === 0) return undefined;
  const groundwork = side.name.startsWith(builderPrefix)
    ? buildNamespace(sandbox)
    : [withinSidePolicy(sandbox, side.name)];
  const refused =
    (await create(pass, groundwork)) ?? (await together(missing.map((pod) => createPod(pass, pod)))).find(Boolean);
  return refused && unlessPassing(refused, pass);
}

async function recordAddresses({ files, pods }: Pass, sides: WantedSide[]): Promise<void> {
  const addresses: Record<string, Record<string, string>> = {};
  for (const { instance, manifests } of sides) {
    // Not sooner: the runner soon gives up on a port, and a starved container can take minutes to open it or die.
    const services = [...manifests].map(([service, pod]) => [service, addressIfReady(pods.get(pod.metadata.name))]);
    if (services.every(([, address]) => address)) addresses[instance] = Object.fromEntries(services);
  }
  if (!isDeepStrictEqual(addresses, await files.addresses.read())) await files.addresses.write(addresses);
}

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
