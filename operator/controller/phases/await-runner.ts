import { type Outcome, provisioning } from "../outcome.ts";
import type { Pass } from "../pass.ts";
import { addressIfReady, describeWait } from "../pod-health.ts";

/** The last phase. All that was asked for exists, so it only says what the run is waiting for. */
export async function awaitRunner({ files, pods }: Pass): Promise<Outcome> {
  const progress = await files.progress.read();
  const starting = [...pods].find(([, pod]) => !addressIfReady(pod));
  const message = starting ? describeWait(...starting) : (progress?.message ?? "Waiting for the runner.");
  return progress ? { kind: "waiting", phase: "Running", message } : provisioning(message);
}
