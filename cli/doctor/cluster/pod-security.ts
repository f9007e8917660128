import { messageOf } from "../../../lib/text.ts";
import { failure, type Outcome, ok } from "../check.ts";
import type { Cluster } from "./cluster.ts";
import { probePod } from "./pods.ts";

/** Both pods are dry runs, so their image is never pulled. */
export async function podSecurity({ api, scratch, image, installation }: Cluster): Promise<Outcome> {
  const namespace = await scratch.namespace();
  const container = { image: image ?? (await installation())?.operator.image ?? "trialrun:0" };
  const asRoot = { securityContext: { runAsUser: 0, seccompProfile: { type: "RuntimeDefault" } } };
  await api.create([probePod(namespace, "restricted", container)], "--dry-run=server");
  try {
    await api.create([probePod(namespace, "root", container, asRoot)], "--dry-run=server");
  } catch (error) {
    if (!messageOf(error).includes("violates PodSecurity")) throw error;
    return ok("A restricted namespace admits a restricted pod, and refuses one that runs as root");
  }
  return failure(
    "A namespace with Pod Security restricted admits a pod that runs as root.",
    "Turn on the API server's PodSecurity admission, and check that it exempts neither you nor the operator.",
  );
}
