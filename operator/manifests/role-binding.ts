import type { V1RoleBinding } from "@kubernetes/client-node";
import { type Manifest, metadataFor, type Sandbox } from "./sandbox.ts";

/** The operator has rights over pods and Secrets only in the namespaces where it has made this binding. */
export function operatorRoleBinding(sandbox: Sandbox): Manifest & V1RoleBinding {
  const { namespace, serviceAccount, sandboxClusterRole } = sandbox.settings.operator;
  return {
    apiVersion: "rbac.authorization.k8s.io/v1",
    kind: "RoleBinding",
    metadata: metadataFor(sandbox, "trialrun-operator"),
    roleRef: { apiGroup: "rbac.authorization.k8s.io", kind: "ClusterRole", name: sandboxClusterRole },
    subjects: [{ kind: "ServiceAccount", namespace, name: serviceAccount }],
  };
}
