import { setTimeout as sleep } from "node:timers/promises";
import { hasCode, type KubeError } from "../kube/client.ts";
import { collectionPath } from "../kube/paths.ts";
import type { PodManifest } from "../manifests/pod.ts";
import type { Manifest } from "../manifests/sandbox.ts";
import { ended, type Outcome, provisioning, voided } from "./outcome.ts";
import type { Pass } from "./pass.ts";
import { together } from "./together.ts";

/** No event tells when the API server has caught up. It seldom takes longer than these, which are within one pass. */
const pausesMs = [10, 20, 40, 80, 160, 320];
const recheckMs = 500;

/** All else needs the namespace, and then our rights in it. */
const prerequisites: Manifest["kind"][] = ["Namespace", "RoleBinding"];

/** Creates what is missing, as much of it at once as can be. Unless it resolves to a refusal, all of it exists. */
export async function create(pass: Pass, manifests: Manifest[]): Promise<Outcome | undefined> {
  const stages = [
    ...prerequisites.map((prerequisite) => manifests.filter(({ kind }) => kind === prerequisite)),
    manifests.filter(({ kind }) => !prerequisites.includes(kind)),
  ];
  for (const stage of stages) {
    const refused = (await together(stage.map((manifest) => createOne(pass, manifest)))).find(Boolean);
    if (refused) return refused;
  }
  return undefined;
}

/** Creates a pod at most once in an attempt: a second one would lack all that the first was given. */
export async function createPod(pass: Pass, pod: PodManifest): Promise<Outcome | undefined> {
  const refused = await createOne(pass, pod);
  if (refused) return refused;
  pass.pods.set(pod.metadata.name, pod);
  await pass.files.podNames.write([...pass.pods.keys()]);
  return undefined;
}

async function createOne(pass: Pass, manifest: Manifest, retries = 0): Promise<Outcome | undefined> {
  try {
    await pass.deps.kube.ensure(collectionPath(manifest.kind, manifest.metadata.namespace), manifest);
    return undefined;
  } catch (error) {
    if (!hasCode(error, 400, 403, 409, 422)) throw error;
    if (!isPassing(error) || retries === pausesMs.length) return refusalOutcome(error);
    await sleep(pausesMs[retries]);
    return createOne(pass, manifest, retries + 1);
  }
}

/** A new role binding, quota or service account takes a moment to be noticed, and pods contend for their quota. */
const isPassing = ({ code, message }: KubeError) =>
  code === 409 || /cannot \w+ resource|status unknown for quota|error looking up service account/.test(message);

/** The API server answers 403 for most of these, and only its message tells them apart. */
function refusalOutcome(error: KubeError): Outcome {
  const { message } = error;
  if (isPassing(error)) return provisioning(`Waiting for the cluster to accept the sandbox: ${message}`, recheckMs);
  if (/is being terminated/.test(message)) return voided("The sandbox's namespace was deleted.");
  if (/exceeded quota/.test(message)) {
    return ended("ResourcesNotAllowed", `The run needs more than the Helm value policy.maxRunResources: ${message}`);
  }
  return ended("SandboxRefused", `The cluster refused the sandbox: ${message}`);
}
