import type { SideRole } from "../../../crds/report.ts";
import type { Step } from "../../../crds/step.ts";
import type { Answer } from "./answer.ts";
import type { Call } from "./call.ts";
import { isRemoved } from "./route.ts";

/** A side's answer is absent when none came, or when the call was not sent. */
export interface Outcome extends Partial<Record<SideRole, Answer>> {
  call: Call;
  /** The episode up to this call. */
  steps: readonly Step[];
  hasFailed: boolean;
}

export const bothRead = ({ head, base, call, hasFailed }: Outcome) =>
  head?.isAccepted && base?.isAccepted && !hasFailed && !head.truncated && !isRemoved(call.route);

export const isAcceptedByBoth = ({ head, base }: Outcome) => Boolean(head?.isAccepted && base?.isAccepted);
