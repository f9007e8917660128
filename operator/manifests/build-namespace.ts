import { limitRange } from "./limit-range.ts";
import { sandboxNamespace } from "./namespace.ts";
import { builderPolicies } from "./network-policies.ts";
import { resourceQuota } from "./resource-quota.ts";
import { operatorRoleBinding } from "./role-binding.ts";
import { buildNamespaceOf, type Manifest, type Sandbox } from "./sandbox.ts";
import { sandboxServiceAccount } from "./service-account.ts";

/** The builders' namespace and its whole lockdown. It holds no Secret. */
export function buildNamespace(sandbox: Sandbox): Manifest[] {
  const builds = { ...sandbox, namespace: buildNamespaceOf(sandbox.namespace) };
  return [
    // Only that level admits a pod without seccomp and AppArmor. The pods are still not privileged.
    sandboxNamespace(builds, sandbox.settings.builds.unconfined ? "privileged" : "baseline"),
    operatorRoleBinding(builds),
    ...builderPolicies(sandbox, builds),
    resourceQuota(builds),
    limitRange(builds),
    sandboxServiceAccount(builds),
  ];
}
