import type { V1ResourceQuota } from "@kubernetes/client-node";
import { type Manifest, metadataFor, type Sandbox } from "./sandbox.ts";

export function resourceQuota(sandbox: Sandbox): Manifest & V1ResourceQuota {
  const { cpu, memory } = sandbox.settings.policy.maxRunResources;
  return {
    apiVersion: "v1",
    kind: "ResourceQuota",
    metadata: metadataFor(sandbox, "sandbox"),
    spec: { hard: { "limits.cpu": cpu, "limits.memory": memory, services: "0", persistentvolumeclaims: "0" } },
  };
}
