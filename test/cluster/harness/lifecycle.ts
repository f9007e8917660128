import { mkdir, rm } from "node:fs/promises";
import { setEnforcement } from "./enforcement.ts";
import { stateDir } from "./paths.ts";
import { step } from "./progress.ts";
import { chooseProvider, providers } from "./providers.ts";
import { type ClusterState, readState, writeState } from "./state.ts";

export async function findCluster(): Promise<ClusterState | undefined> {
  const cluster = await readState();
  return cluster && (await providers[cluster.kind].isRunning()) ? cluster : undefined;
}

export async function requireCluster(): Promise<ClusterState> {
  const cluster = await findCluster();
  if (!cluster) throw new Error("No test cluster is running. Start one: npx tsx test/cluster/harness/cli.ts up");
  return cluster;
}

export async function up(): Promise<void> {
  const cluster = (await findCluster()) ?? (await startCluster());
  // Also on a running cluster, since an interrupted test may have left it off.
  await step("Checking that policies are enforced", () => setEnforcement(cluster, true));
}

async function startCluster(): Promise<ClusterState> {
  await down();
  await mkdir(stateDir, { recursive: true, mode: 0o700 });
  const provider = await chooseProvider();
  const cluster = { kind: provider.kind, ...(await provider.start()) };
  await writeState(cluster);
  return cluster;
}

export async function publishProduct(context: string): Promise<string> {
  const cluster = await requireCluster();
  const productImage = await providers[cluster.kind].publishProduct(context);
  await writeState({ ...cluster, productImage });
  return productImage;
}

/** Also clears what a start that failed halfway has left. */
export async function down(): Promise<void> {
  const cluster = await readState();
  await (cluster ? providers[cluster.kind] : await chooseProvider()).stop();
  await rm(stateDir, { recursive: true, force: true });
}
