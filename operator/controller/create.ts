import { hasCode } from "../kube/client.ts";
import { collectionPath } from "../kube/paths.ts";
import type { PodManifest } from "../manifests/pod.ts";
import type { Manifest } from "../manifests/sandbox.ts";
import { ended, type Outcome, provisioning, voided } from "./outcome.ts";
import type { Pass } from "./pass.ts";

const settleMs = 500;

/** Creates what is missing, in order, and stops at the first refusal. */
export async function create({ deps }: Pass, ...manifests: Manifest[]): Promise<Outcome | undefined> {
  for (const manifest of manifests) {
    try {
      await deps.kube.ensure(collectionPath(manifest.kind, manifest.metadata.namespace), manifest);
    } catch (error) {
      if (!hasCode(error, 400, 403, 422)) throw error;
      return refusalOutcome(error.message);
    }
  }
  return undefined;
}

/** Creates a pod at most once in an attempt: a second one would lack all that the first was given. */
export async function createPod(pass: Pass, pod: PodManifest): Promise<Outcome | undefined> {
  const refused = await create(pass, pod);
  if (refused) return refused;
  pass.pods.set(pod.metadata.name, pod);
  await pass.files.podNames.write([...pass.pods.keys()]);
  return undefined;
}

/** The API server answers 403 for all of these, and only its message tells them apart. */
export function refusalOutcome(message: string): Outcome {
  // A new role binding, quota or service account takes a moment to be noticed.
  if (/cannot \w+ resource|status unknown for quota|error looking up service account/.test(message)) {
    return provisioning(`Waiting for the cluster to accept the sandbox: ${message}`, settleMs);
  }
  if (/is being terminated/.test(message)) return voided("The sandbox's namespace was deleted.");
  if (/exceeded quota/.test(message)) {
    return ended("ResourcesNotAllowed", `The run needs more than the Helm value policy.maxRunResources: ${message}`);
  }
  return ended("SandboxRefused", `The cluster refused the sandbox: ${message}`);
}
