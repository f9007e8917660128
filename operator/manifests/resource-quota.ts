import type { V1ResourceQuota } from "@kubernetes/client-node";
import { maxServices } from "../../crds/config.ts";
import { type Manifest, metadataFor, type Sandbox } from "./sandbox.ts";

/** The gateway and the runner. */
const ownPods = 2;

export function resourceQuota(sandbox: Sandbox): Manifest & V1ResourceQuota {
  const {
    maxRunResources: { cpu, memory },
    maxSides,
  } = sandbox.settings.policy;
  const pods = String(ownPods + maxSides * maxServices);
  return {
    apiVersion: "v1",
    kind: "ResourceQuota",
    metadata: metadataFor(sandbox, "sandbox"),
    spec: { hard: { "limits.cpu": cpu, "limits.memory": memory, pods, services: "0", persistentvolumeclaims: "0" } },
  };
}
