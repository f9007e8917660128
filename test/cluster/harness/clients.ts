import { delimiter } from "node:path";
import { execa } from "execa";
import { binDir, kubeconfig } from "./paths.ts";

/** Points kubectl and helm at the test cluster, never at the developer's current context. */
export const clusterEnv = { KUBECONFIG: kubeconfig, PATH: `${binDir}${delimiter}${process.env.PATH}` };

/** Returns standard output. A failure throws, with standard error in the message. */
export async function kubectl(args: string[], { input = "" }: { input?: string } = {}): Promise<string> {
  return (await execa("kubectl", args, { env: clusterEnv, input })).stdout;
}

/** Returns standard output. A failure throws, with standard error in the message. */
export async function helm(args: string[]): Promise<string> {
  return (await execa("helm", args, { env: clusterEnv, input: "" })).stdout;
}

export async function apply(...objects: object[]): Promise<void> {
  await kubectl(["apply", "-f", "-"], { input: JSON.stringify({ apiVersion: "v1", kind: "List", items: objects }) });
}
