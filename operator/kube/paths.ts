import { apiGroup, apiVersionName } from "../../crds/pull-request-run.ts";

const resources = {
  Deployment: ["/apis/apps/v1", "deployments"],
  Event: ["/api/v1", "events"],
  Lease: ["/apis/coordination.k8s.io/v1", "leases"],
  LimitRange: ["/api/v1", "limitranges"],
  Namespace: ["/api/v1", "namespaces"],
  NetworkPolicy: ["/apis/networking.k8s.io/v1", "networkpolicies"],
  Pod: ["/api/v1", "pods"],
  PullRequestRun: [`/apis/${apiGroup}/${apiVersionName}`, "pullrequestruns"],
  ResourceQuota: ["/api/v1", "resourcequotas"],
  RoleBinding: ["/apis/rbac.authorization.k8s.io/v1", "rolebindings"],
  Secret: ["/api/v1", "secrets"],
  Service: ["/api/v1", "services"],
  ServiceAccount: ["/api/v1", "serviceaccounts"],
  WatchedRepository: [`/apis/${apiGroup}/${apiVersionName}`, "watchedrepositories"],
} as const;

export type Kind = keyof typeof resources;

export function collectionPath(kind: Kind, namespace?: string): string {
  const [group, plural] = resources[kind];
  return namespace ? `${group}/namespaces/${namespace}/${plural}` : `${group}/${plural}`;
}

export const objectPath = (kind: Kind, { name, namespace }: { name: string; namespace?: string }): string =>
  `${collectionPath(kind, namespace)}/${name}`;
