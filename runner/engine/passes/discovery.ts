import type { Location } from "../../../crds/report.ts";
import { type Attempt, failureIn, isOnBase, type StepFailure } from "../../confirm/attempt.ts";
import type { RunContext } from "../context.ts";

/** One pass through a workflow, on both sides. */
export interface Discovery {
  head: Attempt;
  /** Absent when base is not up. */
  base?: Attempt;
}

export function locate({ reach }: RunContext, failure: StepFailure, seen: Discovery): Promise<Location | undefined> {
  // Changed lines explain only a failure that base does not have.
  const steps = isOnBase(seen.base, failure) ? [] : seen.head.steps.slice(0, failure.stepIndex + 1);
  const clues = {
    stacks: failure.stack ? [failure.stack] : [],
    ran: steps.map(({ ran = [] }) => ran),
    telltale: failure.telltale,
  };
  return reach.locate(failureIn(seen.head, failure) ? "head" : "base", clues);
}
