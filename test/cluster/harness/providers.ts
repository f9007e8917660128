import { execa } from "execa";
import { kindProvider } from "./kind/provider.ts";
import { nodeProvider } from "./node/provider.ts";
import type { Provider, ProviderKind } from "./provider.ts";

export const providers: Record<ProviderKind, Provider> = { kind: kindProvider, node: nodeProvider };

export async function chooseProvider(): Promise<Provider> {
  const wanted = process.env.TRIALRUN_TEST_CLUSTER;
  if (wanted === "kind" || wanted === "node") return providers[wanted];
  if (wanted) throw new Error(`TRIALRUN_TEST_CLUSTER must be "kind" or "node", not "${wanted}".`);

  const engine = await execa("docker", ["version"], { reject: false, timeout: 20_000 });
  return engine.failed ? nodeProvider : kindProvider;
}
