import { existsSync } from "node:fs";
import { readFile, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { stateDir } from "./paths.ts";
import type { ProviderKind, StartedCluster } from "./provider.ts";

const stateFile = join(stateDir, "state.json");

/** What the command line leaves for the tests. It exists only once the cluster has started. */
export interface ClusterState extends StartedCluster {
  kind: ProviderKind;
  productImage?: string;
}

export async function readState(): Promise<ClusterState | undefined> {
  return existsSync(stateFile) ? JSON.parse(await readFile(stateFile, "utf8")) : undefined;
}

export async function writeState(state: ClusterState): Promise<void> {
  const partial = `${stateFile}.${process.pid}`;
  await writeFile(partial, JSON.stringify(state, null, 2));
  await rename(partial, stateFile);
}
