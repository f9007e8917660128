import { helm, kubectl } from "./clients.ts";
import { setEnforcement } from "./enforcement.ts";
import { requireCluster } from "./lifecycle.ts";
import { portForward } from "./port-forward.ts";
import { type ProviderKind, registryPort } from "./provider.ts";

export type { PortForward } from "./port-forward.ts";

export interface Cluster {
  kind: ProviderKind;
  /** Pods can reach what a test serves on this address, unless a policy forbids it. */
  hostAddress: string;
  /** The toolchain image's npm expects `startRegistry({ host: hostAddress, port: registryPort })`. */
  registryPort: number;
  images: {
    readonly trialrun: string;
    /** Stands in for node:24-bookworm. */
    toolchain: string;
    /** Stands in for the images of Postgres, Redis, Python and buildah, and has Node too. */
    stack: string;
    /** Fails to pull, at once. */
    missing: string;
  };
  kubectl: typeof kubectl;
  helm: typeof helm;
  portForward: typeof portForward;
  /** Acts on the whole cluster, so turn it on again in a `finally` or `afterAll`. */
  setEnforcement(on: boolean): Promise<void>;
}

/** Connects to the cluster that `cli.ts up` started. */
export async function connectCluster(): Promise<Cluster> {
  const state = await requireCluster();
  return {
    kind: state.kind,
    hostAddress: state.hostAddress,
    registryPort,
    images: {
      // A getter, so that tests which do not need the product run without it.
      get trialrun() {
        if (state.productImage) return state.productImage;
        throw new Error("The product image is not built. Build it: npx tsx test/cluster/harness/cli.ts images");
      },
      toolchain: state.toolchainImage,
      stack: state.stackImage,
      missing: state.missingImage,
    },
    kubectl,
    helm,
    portForward,
    setEnforcement: (on) => setEnforcement(state, on),
  };
}
