import { apiGroup } from "../../../crds/pull-request-run.ts";
import { type Outcome, ok, warning } from "../check.ts";
import type { Api } from "./api.ts";
import type { Cluster } from "./cluster.ts";

interface Right {
  verb: string;
  group?: string;
  resource: string;
  subresource?: string;
  namespace?: string;
}

const rbac = "rbac.authorization.k8s.io";

const toInstall = (namespace: string): Right[] => [
  { verb: "create", group: "apiextensions.k8s.io", resource: "customresourcedefinitions" },
  { verb: "create", group: "admissionregistration.k8s.io", resource: "validatingadmissionpolicies" },
  { verb: "create", group: rbac, resource: "clusterroles" },
  { verb: "create", group: rbac, resource: "clusterrolebindings" },
  { verb: "create", group: "apps", resource: "deployments", namespace },
  // Helm keeps its releases in them.
  { verb: "create", resource: "secrets", namespace },
];

const toUse = (namespace: string): Right[] => [
  ...["create", "get", "delete"].map((verb) => ({ verb, group: apiGroup, resource: "pullrequestruns", namespace })),
  { verb: "create", resource: "pods", subresource: "portforward", namespace },
];

/** Only ever a warning: the cluster may be fit for someone else. */
export async function rights(cluster: Cluster): Promise<Outcome> {
  // Whoever may not even look for the operator is told what installing it takes.
  const installation = await cluster.installation().catch(() => undefined);
  const namespace = installation?.namespace ?? cluster.namespace ?? "trialrun";
  const [purpose, needed] = installation
    ? [`start and follow runs in ${namespace}`, toUse(namespace)]
    : [`install the chart in ${namespace}`, toInstall(namespace)];
  const granted = await Promise.all(needed.map((right) => isGranted(cluster.api, right)));
  const lacking = needed
    .filter((_, index) => !granted[index])
    .map(({ verb, resource, subresource }) => `${verb} ${resource}${subresource ? `/${subresource}` : ""}`);
  return lacking.length === 0
    ? ok(`You may ${purpose}`)
    : warning(`You may not ${lacking.join(", ")}.`, `To ${purpose}, ask an administrator for those rights.`);
}

async function isGranted(api: Api, resourceAttributes: Right): Promise<boolean> {
  const apiVersion = "authorization.k8s.io/v1";
  const review = JSON.stringify({ apiVersion, kind: "SelfSubjectAccessReview", spec: { resourceAttributes } });
  const answer = await api.text(
    ["create", `--raw=/apis/${apiVersion}/selfsubjectaccessreviews`, "--filename=-"],
    review,
  );
  return JSON.parse(answer).status.allowed === true;
}
