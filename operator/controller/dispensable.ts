import { formatDuration } from "../../lib/duration.ts";
import type { Outcome } from "./outcome.ts";
import { addressIfReady, describeWait, type Pods, podFailure, unplacedCondition } from "./pod-health.ts";

/** Head and base may wait until the run times out. These sides may not: the runner needs the time to report. */
const patienceMs = { forNode: 90_000, inAll: 300_000 };

interface Facts {
  /** Those of the side's pods that were made. */
  pods: Pods;
  /** Why the others were not. */
  refused?: Outcome;
  /** Since the side was asked for. */
  ageMs: number;
}

/** Why a dispensable side is given up, if it is. What would end the attempt for another side ends only this one. */
export function dispensableFailure({ pods, refused, ageMs }: Facts): string | undefined {
  const outcome = podFailure(pods) ?? refused;
  if (outcome?.kind === "ended") return outcome.report.summary;
  if (outcome?.kind === "void") return outcome.message;

  const unplaced = [...pods].find(([, pod]) => unplacedCondition(pod));
  const unready = unplaced ?? [...pods].find(([, pod]) => !addressIfReady(pod));
  const wait = outcome?.kind === "waiting" ? outcome.message : unready && describeWait(...unready);
  const limitMs = unplaced ? patienceMs.forNode : patienceMs.inAll;
  return wait && ageMs > limitMs ? `It is not ready after ${formatDuration(limitMs)}. ${wait}` : undefined;
}
