import type { Finding, NotReached, Outcome, WorkflowRun } from "../../crds/report.ts";
import { pathOf } from "../checks/normalise.ts";
import { type Attempt, failureIn, type StepFailure } from "../confirm/attempt.ts";
import type { PlannedWorkflow } from "../explorers/workflow.ts";
import { type Comparison, compareSides } from "./compare.ts";
import { onBothSides, type RunContext } from "./context.ts";
import type { Docket } from "./docket.ts";
import type { Discovery } from "./examine.ts";
import { firstPass } from "./pacing.ts";
import { attemptOn } from "./replays.ts";

export interface WorkflowTrial extends Comparison {
  run: WorkflowRun;
  /** Why this workflow leaves the verdict open, if it does. */
  unresolved?: string;
}

export interface TrialState {
  number: number;
  baseIsUp: boolean;
  docket: Docket;
}

type Settled = [StepFailure, Finding][];

/** Runs a workflow on both sides, confirms what fails, and compares the rest. */
export async function tryWorkflow(
  context: RunContext,
  workflow: PlannedWorkflow,
  { number, baseIsUp, docket }: TrialState,
): Promise<WorkflowTrial> {
  const options = { ...firstPass(context.timeouts.stepMs), record: "views" as const, metered: true };
  const pass = (role: "head" | "base") => attemptOn(context, role, workflow, options);
  const seen: Discovery = baseIsUp ? await onBothSides(pass) : { head: await pass("head") };
  const { head, base } = seen;

  const settled = await settleFailures(docket, workflow, seen);
  // Base was never meant to get through head's new workflows, and a broken one has its finding.
  const isComparable = base && workflow.origin !== "head" && !settled.some(([, { blocking }]) => blocking);
  const comparison = isComparable
    ? await compareSides(context, workflow, { head, base })
    : { differences: [], notReached: [] };

  const { name, origin, waived, steps } = workflow;
  const evidence = await context.recorder.fileAttempts(`workflow-${number}`, seen);
  return {
    run: { name, origin, waived, steps: steps.length, head: outcomeOf(head), base: outcomeOf(base), evidence },
    differences: comparison.differences,
    notReached: [...notReachedBy(workflow, head), ...comparison.notReached],
    unresolved: unresolvedBy(workflow, settled),
  };
}

function outcomeOf(result: Attempt | undefined): Outcome {
  if (!result) return "not-run";
  if (result.failures.some((failure) => !failure.blocked)) return "failed";
  return result.blocked ? "blocked" : "passed";
}

function notReachedBy({ name, origin, steps }: PlannedWorkflow, head: Attempt): NotReached[] {
  const { observation, view } = head.steps.at(-1) ?? {};
  const stoppedEarly = head.steps.length < steps.length;
  const isRefused = observation?.exchanges?.some(({ result }) => result === 401);
  const meetsLogin = (view?.asksForPassword || isRefused) && (origin === "explorer" || head.blocked);
  const place = pathOf(observation?.page?.url ?? observation?.exchanges?.at(-1)?.url ?? "");
  return [
    ...(stoppedEarly
      ? [
          {
            kind: "workflow" as const,
            subject: name,
            detail: `head stopped at step ${head.steps.length} of ${steps.length}`,
          },
        ]
      : []),
    ...(meetsLogin
      ? [{ kind: "login-wall" as const, subject: place, detail: "it asks for a login; give the steps under users:" }]
      : []),
  ];
}

/** A failure that base shares is no fault of the change, but some of them mean that the change was not tried. */
function unresolvedBy({ name, origin }: PlannedWorkflow, settled: Settled): string | undefined {
  const shared = settled.filter(([, { attribution }]) => attribution === "preexisting").map(([failure]) => failure);
  if (shared.some((failure) => failure.blocked || failure.stepIndex < 0))
    return `"${name}" cannot be carried out on either side`;
  const isUnmet = origin === "head" && shared.some(({ kind }) => kind === "broken-expectation");
  return isUnmet ? `the new workflow "${name}" fails on both sides` : undefined;
}

async function settleFailures(docket: Docket, workflow: PlannedWorkflow, seen: Discovery): Promise<Settled> {
  const settled: Settled = [];
  for (const failure of candidates(workflow, seen)) {
    const cause = settled.find(([earlier, finding]) => follows(failure, earlier, finding, seen));
    settled.push([failure, cause?.[1] ?? (await docket.settle(workflow, failure, seen))]);
  }
  return settled;
}

/** An unmet expectation after a hard failure is its effect, and so is a second failure of the same step. */
function follows(
  failure: StepFailure,
  earlier: StepFailure,
  { attribution }: Finding,
  { head, base }: Discovery,
): boolean {
  const strikesSameSides = [head, base].every(
    (side) => Boolean(failureIn(side, failure)) === Boolean(failureIn(side, earlier)),
  );
  const isSameStep = failure.stepIndex === earlier.stepIndex;
  if (failure.kind === "broken-expectation" && attribution === "introduced") return true;
  return attribution !== "flaky" && strikesSameSides && (isSameStep || failure.kind === "broken-expectation");
}

/** Head's failures, then base's in steps that head got through. Base need not meet head's new expectations. */
function candidates({ origin, waived }: PlannedWorkflow, { head, base }: Discovery): StepFailure[] {
  const mended = (base?.failures ?? []).filter(
    (failure) =>
      !failureIn(head, failure) &&
      head.steps[failure.stepIndex]?.failed === false &&
      !waived &&
      (origin !== "head" || failure.kind !== "broken-expectation"),
  );
  return [...head.failures, ...mended];
}
