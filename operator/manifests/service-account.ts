import type { V1ServiceAccount } from "@kubernetes/client-node";
import { type Manifest, metadataFor, type Sandbox } from "./sandbox.ts";

export const serviceAccountName = "sandbox";

/** Not `default`, which appears late and which some clusters fill with pull secrets. */
export function sandboxServiceAccount(sandbox: Sandbox): Manifest & V1ServiceAccount {
  return {
    apiVersion: "v1",
    kind: "ServiceAccount",
    metadata: metadataFor(sandbox, serviceAccountName),
    automountServiceAccountToken: false,
  };
}
