import { setTimeout as sleep } from "node:timers/promises";
import { isDispensable, type SideState } from "../../crds/run-api.ts";
import { RunError } from "../../crds/verdict.ts";
import type { OnLoss } from "../net/control-client.ts";

/** The runner sees a side die before the kubelet says why. */
const explanationMs = 5000;
const pollMs = 200;

/** A dispensable side could not be had, or is gone. Unlike a `RunError`, it ends no run. */
export class SideFailed extends Error {}

export const sideLost = (side: string, message: string): Error =>
  isDispensable(side) ? new SideFailed(message) : new RunError("SandboxLost", message);

/** A refusal concerns this side alone. An operator that is gone concerns the run. */
export const asSideFailure = (error: unknown): unknown =>
  error instanceof RunError && error.reason !== "SandboxLost" ? new SideFailed(error.message, { cause: error }) : error;

/** For the pods of a dispensable side. Where the operator knows the cause, its words are given. */
export function explainedLoss(stateOfSide: () => Promise<SideState>): OnLoss {
  let deadline: number | undefined;
  return async (message, cause) => {
    deadline ??= Date.now() + explanationMs;
    for (;;) {
      const side = await stateOfSide().catch(() => undefined);
      if (side?.state === "failed") return new SideFailed(side.message);
      if (!side || Date.now() > deadline) return new SideFailed(message, { cause });
      await sleep(pollMs);
    }
  };
}
