import type { GitHubApi } from "./github/api.ts";
import type { Credentials } from "./github/credentials.ts";
import type { KubeClient } from "./kube/client.ts";
import type { ServerDeps } from "./server/deps.ts";

export interface Deps extends Omit<ServerDeps, "onChange"> {
  /** Of the operator's Service. */
  operatorAddress: string;
  kube: KubeClient;
  github: GitHubApi;
  credentials: Credentials;
  /** Every run is to end, and to keep neither a namespace nor a finalizer. */
  isUninstalling?: boolean;
  now(): number;
}
