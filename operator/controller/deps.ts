import type { GitHubApi } from "../github/api.ts";
import type { Credentials } from "../github/credentials.ts";
import type { KubeClient } from "../kube/client.ts";
import type { RunIndex } from "../kube/run-index.ts";
import type { Metrics } from "../monitoring/metrics.ts";
import type { ServerDeps } from "../server/deps.ts";

export interface Deps extends Omit<ServerDeps, "onChange"> {
  /** Of the operator's Service. */
  operatorAddress: string;
  kube: KubeClient;
  github: GitHubApi;
  credentials: Credentials;
  metrics: Metrics;
  runs: RunIndex;
  /** Every run is to end, and to keep neither a namespace nor a finalizer. */
  isUninstalling?: boolean;
  now(): number;
}
