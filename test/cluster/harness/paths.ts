import { homedir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const harnessDir = fileURLToPath(new URL(".", import.meta.url));
export const repositoryDir = join(harnessDir, "../../..");

/** Programs and image layers, which outlive a cluster. */
export const cacheDir = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "trialrun-test");
export const binDir = join(cacheDir, "bin");

/** What belongs to the running cluster, and goes with it. */
export const stateDir = join(cacheDir, "cluster");
export const kubeconfig = join(stateDir, "kubeconfig");
