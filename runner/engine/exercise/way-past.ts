import type { Finding } from "../../../crds/report.ts";
import type { Step } from "../../../crds/step.ts";
import type { Attempt, StepFailure } from "../../confirm/attempt.ts";
import type { PlannedWorkflow } from "../../explorers/workflow.ts";
import { isExcused } from "../../memory/dismissals.ts";
import type { Observation } from "../../session/observation.ts";

/**
 * A failure that is not the change's, or that was dismissed, must not keep later steps from being tried. Gives the workflow for a pass that can
 * get past `obstacle`, or nothing when there is no need or no way.
 */
export function wayPast(
  workflow: PlannedWorkflow,
  head: Attempt,
  obstacle: StepFailure,
  finding: Finding,
): PlannedWorkflow | undefined {
  if (finding.attribution === "flaky") return { ...workflow, isSlow: workflow.isSlow || obstacle.kind === "hang" };
  const observation = head.steps[obstacle.stepIndex]?.observation;
  const isAccepted = finding.attribution === "preexisting" || isExcused(finding);
  const isUnmet = isAccepted && obstacle.kind === "broken-expectation" && !obstacle.blocked;
  if (!observation || !isUnmet || head.steps.length === workflow.steps.length) return undefined;
  const step = withoutExpectation(observation);
  const isSame = JSON.stringify(step) === JSON.stringify(observation.step);
  return isSame ? undefined : { ...workflow, steps: workflow.steps.with(obstacle.stepIndex, step) };
}

/** A step still stands in its place, so that the numbers of later steps stay. */
function withoutExpectation({ step, command }: Observation): Step {
  if ("run" in step) return { ...step, expect: { exitCode: command?.exit?.code ?? 0 } };
  if ("request" in step) return { ...step, expect: undefined };
  if ("parallel" in step) return { parallel: step.parallel.map((request) => ({ ...request, expect: undefined })) };
  return { wait: "0" };
}
