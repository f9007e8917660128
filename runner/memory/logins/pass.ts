import type { SideRole } from "../../../crds/report.ts";
import type { Step } from "../../../crds/step.ts";
import { type Attempt, endsWorkflow } from "../../confirm/attempt.ts";
import type { RunContext } from "../../engine/context.ts";
import { firstPass } from "../../engine/passes/pacing.ts";
import { attemptOn } from "../../engine/passes/replays.ts";
import { mocksOfBoth } from "../../explorers/workflow.ts";

/** From fresh data. What fails in it is never filed. */
export function passOfLogin(context: RunContext, role: SideRole, steps: Step[]): Promise<Attempt> {
  const { configs, timeouts } = context;
  const mocks = mocksOfBoth(configs);
  const workflow = { name: "log in", origin: "explorer" as const, steps, mocks, waived: false };
  return attemptOn(context, role, workflow, { ...firstPass(timeouts.stepMs), record: "nothing" });
}

/** Why the steps did not get through, if they did not. An error on the page that they reach is no obstacle. */
export function stopOf({ steps: taken, failures, blocked }: Attempt, steps: Step[]): string | undefined {
  const obstacle = failures.find(endsWorkflow);
  if (!obstacle && !blocked && taken.length === steps.length) return undefined;
  return `it stops at step ${taken.length} of ${steps.length}${obstacle ? ` (${obstacle.actual})` : ""}`;
}
