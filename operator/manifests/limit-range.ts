import { type Manifest, metadataFor, type Sandbox } from "./sandbox.ts";

/** Bounds every container's disk, and sizes those that an admission webhook may add. */
export function limitRange(sandbox: Sandbox) {
  const { policy, sandbox: defaults } = sandbox.settings;
  return {
    apiVersion: "v1",
    kind: "LimitRange",
    metadata: metadataFor(sandbox, "sandbox"),
    spec: {
      limits: [
        {
          type: "Container",
          default: { ...defaults.resources.service, "ephemeral-storage": policy.maxPodDisk },
          defaultRequest: { "ephemeral-storage": "0" },
        },
      ],
    },
  } satisfies Manifest & { spec: object };
}
