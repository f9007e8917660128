import { listenOn, startProbe } from "./probe.ts";
import { providers } from "./providers.ts";
import type { ClusterState } from "./state.ts";
import { waitUntil } from "./wait.ts";

/** Returns once a pod under a deny-all policy has seen the change. */
export async function setEnforcement(cluster: ClusterState, on: boolean): Promise<void> {
  await providers[cluster.kind].switchEnforcer(on);
  const probe = await startProbe("trialrun-harness", cluster.toolchainImage, "denied");
  const listener = await listenOn(cluster.hostAddress);
  try {
    await waitUntil(`enforcement is ${on ? "on" : "off"}`, async () => (await probe.reaches(listener)) !== on);
  } finally {
    listener.close();
  }
}
