import type { Condition, RunStatus } from "../../crds/pull-request-run.ts";
import type { Pin } from "../github/pulls.ts";

export const conditionOf = (status: RunStatus, type: Condition["type"]): Condition | undefined =>
  status.conditions?.find((condition) => condition.type === type);

export function pinsOf({ headSha = "", headRef, baseSha = "", baseRef }: RunStatus): { head: Pin; base: Pin } {
  return { head: { sha: headSha, label: headRef }, base: { sha: baseSha, label: baseRef } };
}
