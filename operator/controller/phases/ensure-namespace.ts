import type { V1Namespace } from "@kubernetes/client-node";
import { objectPath } from "../../kube/paths.ts";
import { limitRange } from "../../manifests/limit-range.ts";
import { sandboxNamespace } from "../../manifests/namespace.ts";
import { sandboxPolicies } from "../../manifests/network-policies.ts";
import { resourceQuota } from "../../manifests/resource-quota.ts";
import { operatorRoleBinding } from "../../manifests/role-binding.ts";
import { sandboxServiceAccount } from "../../manifests/service-account.ts";
import { tokenSecret } from "../../manifests/token-secret.ts";
import { conditionOf } from "../../run/status.ts";
import type { Role } from "../../signer.ts";
import { create } from "../create.ts";
import { ownerOf } from "../namespaces.ts";
import { ended, voided } from "../outcome.ts";
import type { Phase } from "../pass.ts";

/** The namespace and its whole lockdown, before any pod. */
export const ensureNamespace: Phase = async (pass) => {
  const { run, id, files, sandbox, deps } = pass;
  const namespace = await deps.kube.find<V1Namespace>(objectPath("Namespace", { name: sandbox.namespace }));
  if (namespace && ownerOf(namespace)?.uid !== id.uid) {
    return ended("SandboxRefused", `The namespace ${sandbox.namespace} exists, and this run did not make it.`);
  }
  if (await files.podNames.exists()) {
    const isThere = namespace && !namespace.metadata?.deletionTimestamp;
    return isThere || (await files.submission.exists()) ? undefined : voided("The sandbox's namespace was deleted.");
  }
  const hadPods = conditionOf(run.status, "Isolated")?.status === "True";
  if (hadPods) return voided("The operator's store has lost what it knew of the sandbox.");

  await files.create();
  const token = (role: Role) => deps.signer.runApiToken({ ...id, role, run: sandbox.run.key });
  return create(pass, [
    sandboxNamespace(sandbox),
    operatorRoleBinding(sandbox),
    ...sandboxPolicies(sandbox),
    resourceQuota(sandbox),
    limitRange(sandbox),
    sandboxServiceAccount(sandbox),
    tokenSecret(sandbox, { runner: await token("runner"), gateway: await token("gateway") }),
  ]);
};
