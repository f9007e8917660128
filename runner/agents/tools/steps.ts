import type { z } from "zod";
import { type Step, stepSchema } from "../../../crds/step.ts";
import { parseDuration } from "../../../lib/duration.ts";
import type { Timeouts } from "../../side/side.ts";

const longestWait = "10s";
export const longestCommand = "60s";

/** The kinds of step that a model may choose. */
export const offeredSteps: z.ZodType<Step>[] = stepSchema.options.filter(
  ({ shape }) => !("start" in shape || "upgrade" in shape),
);

/** Why no model may take this step, wherever it works. */
export function flawOf(step: Step): string | undefined {
  const exceeds = (duration = "0", limit: string) => parseDuration(duration) > parseDuration(limit);
  if ("wait" in step && exceeds(step.wait, longestWait)) return `A wait is at most ${longestWait}.`;
  if ("run" in step && exceeds(step.timeout, longestCommand)) return `A timeout is at most ${longestCommand}.`;
  // The checks pass a 500 that a step expects, so the failure would be lost.
  if ("request" in step && step.expect?.status === 500)
    return "An expectation says what should be true, and not what goes wrong. A 500 needs none.";
  return undefined;
}

/** With less time than any other step gets, a command that is only slower would count as hanging. */
export function withFairTime(step: Step, { stepMs }: Timeouts): Step {
  if (!("run" in step)) return step;
  const { timeout = "0", ...untimed } = step;
  return parseDuration(timeout) > stepMs ? step : untimed;
}
