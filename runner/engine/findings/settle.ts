import type { Finding } from "../../../crds/report.ts";
import { isSameFailure } from "../../checks/failure.ts";
import { failureIn, isOnBase, type StepFailure } from "../../confirm/attempt.ts";
import type { PlannedWorkflow } from "../../explorers/workflow.ts";
import { isExcused, mayStandFor } from "../../memory/dismissals.ts";
import type { Discovery } from "../passes/discovery.ts";
import type { Docket } from "./docket.ts";

/** A workflow's failures, each with the finding that explains it. */
export type Settled = [StepFailure, Finding][];

/** Adds to `settled`, which has the failures of earlier passes. */
export async function settleFailures(
  docket: Docket,
  workflow: PlannedWorkflow,
  seen: Discovery,
  settled: Settled,
): Promise<void> {
  for (const failure of candidates(workflow, seen)) {
    const known = settled.find(
      ([earlier, finding]) =>
        (isSameFailure(earlier, failure) && earlier.stepIndex === failure.stepIndex) ||
        (follows(failure, earlier, finding, seen) && mayStandFor(finding, failure)),
    );
    settled.push([failure, known?.[1] ?? (await docket.settle(workflow, failure, seen))]);
  }
}

/** An unmet expectation after a hard failure is its effect, and so is another kind of failure in the same step. */
function follows(failure: StepFailure, earlier: StepFailure, finding: Finding, { head, base }: Discovery): boolean {
  // Whoever dismissed it has not seen what later steps do.
  if (isExcused(finding) && failure.stepIndex !== earlier.stepIndex) return false;
  const { attribution } = finding;
  const isExpectation = failure.kind === "broken-expectation";
  if (isExpectation && attribution === "introduced") return true;
  const sidesOf = (one: StepFailure) => `${Boolean(failureIn(head, one))} ${isOnBase(base, one)}`;
  const isSameStep = failure.stepIndex === earlier.stepIndex && failure.kind !== earlier.kind;
  return attribution !== "flaky" && sidesOf(failure) === sidesOf(earlier) && (isSameStep || isExpectation);
}

/** Head's failures, then base's in steps that head got through. Base is held only to its own expectations. */
function candidates({ origin, waived }: PlannedWorkflow, { head, base }: Discovery): StepFailure[] {
  const mended = (base?.failures ?? []).filter(
    (failure) =>
      !failureIn(head, failure) &&
      head.steps[failure.stepIndex]?.failed === false &&
      !waived &&
      (origin === "base" || failure.kind !== "broken-expectation"),
  );
  return [...head.failures, ...mended];
}
