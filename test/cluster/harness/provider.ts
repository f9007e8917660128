export type ProviderKind = "kind" | "node";

/** Where the toolchain image expects an npm registry, on the host address. */
export const registryPort = 4873;

/** Where the stack image expects a Python package index. */
export const pythonIndexPort = 4874;

export interface StartedCluster {
  /** An address of this machine that pods can reach. */
  hostAddress: string;
  toolchainImage: string;
  stackImage: string;
  missingImage: string;
}

/** One way to get a cluster with DNS, a default StorageClass and NetworkPolicy enforcement. */
export interface Provider {
  kind: ProviderKind;
  isRunning(): Promise<boolean>;
  /** Also writes the kubeconfig. */
  start(): Promise<StartedCluster>;
  /** Does nothing if there is no cluster. */
  stop(): Promise<void>;
  /** Builds the Dockerfile in `context` and returns a reference that changes with the content. */
  publishProduct(context: string): Promise<string>;
  /** Runs a bash script as root on the node that has the control plane, among that node's own processes. */
  runOnNode(script: string): Promise<string>;
  /** May return before the change has taken effect. */
  switchEnforcer(on: boolean): Promise<void>;
}
