import type { Finding, NotReached, Outcome, SideRole, WorkflowRun } from "../../crds/report.ts";
import { idOf, isSameFailure } from "../checks/failure.ts";
import { type Attempt, attempt, replayResult, type StepFailure } from "../confirm/attempt.ts";
import { describeRefusal, excusingCall } from "../confirm/refused-calls.ts";
import type { PlannedWorkflow } from "../explorers/workflow.ts";
import { onBothSides, type RunContext } from "./context.ts";
import { type Case, evidenceFolder, fileFinding, fileRecordings, type Recordings } from "./finding.ts";
import { firstPass, replayPass } from "./pacing.ts";
import { confirmOnSides, noReplays } from "./replays.ts";

export interface WorkflowTrial {
  run: WorkflowRun;
  findings: Finding[];
  notReached: NotReached[];
  /** Why this workflow leaves the verdict open, if it does. */
  unresolved?: string;
}

interface Discovery {
  head: Attempt;
  /** Absent when base is not up. */
  base?: Attempt;
}

export interface TrialState {
  index: number;
  baseIsUp: boolean;
  /** From earlier workflows. One root cause is confirmed once. */
  known: Finding[];
}

/** Runs a workflow on both sides, and confirms what fails. */
export async function tryWorkflow(
  context: RunContext,
  workflow: PlannedWorkflow,
  state: TrialState,
): Promise<WorkflowTrial> {
  const options = { ...firstPass(context), record: "screenshot" as const };
  const { head, base } = await onBothSides(async (role) =>
    role === "head" || state.baseIsUp ? attempt(context.sides[role], workflow, options) : undefined,
  );
  if (!head) throw new Error("head always runs");

  const findings = await settleFailures(context, workflow, { head, base }, state.known);
  const { name, origin, waived, steps } = workflow;
  const evidence = await fileRecordings(context, `${evidenceFolder}/workflow-${state.index + 1}`, { head, base });
  const missed = steps.length - head.steps.length;
  const detail = `head stopped at step ${head.steps.length} of ${steps.length}`;
  return {
    run: { name, origin, waived, steps: steps.length, head: outcomeOf(head), base: outcomeOf(base), evidence },
    findings,
    notReached: missed > 0 ? [{ kind: "workflow", subject: name, detail }] : [],
    unresolved: unresolvedBy(workflow, head, [...state.known, ...findings]),
  };
}

function outcomeOf(result: Attempt | undefined): Outcome {
  if (!result) return "not-run";
  if (result.failures.some((failure) => !failure.blocked)) return "failed";
  return result.blocked ? "blocked" : "passed";
}

/** A failure that base shares is no fault of the change, but some of them mean that the change was not tried. */
function unresolvedBy({ name, origin }: PlannedWorkflow, head: Attempt, findings: Finding[]): string | undefined {
  const shared = head.failures.filter((failure) =>
    findings.some(({ id, attribution }) => id === idOf(failure) && attribution === "preexisting"),
  );
  if (shared.some((failure) => failure.blocked || failure.stepIndex < 0))
    return `"${name}" cannot be carried out on either side`;
  const isUnmet = origin === "head" && shared.some(({ kind }) => kind === "broken-expectation");
  return isUnmet ? `the new workflow "${name}" fails on both sides` : undefined;
}

async function settleFailures(
  context: RunContext,
  workflow: PlannedWorkflow,
  seen: Discovery,
  known: Finding[],
): Promise<Finding[]> {
  const findings: Finding[] = [];
  const causes: StepFailure[] = [];
  for (const failure of candidates(workflow, seen)) {
    // What follows from a failure that is already explained is not a second finding.
    const isEffect = causes.some(
      ({ stepIndex }) => failure.kind === "broken-expectation" || stepIndex === failure.stepIndex,
    );
    if (isEffect) continue;
    let finding = known.find(({ id }) => id === idOf(failure));
    if (!finding) {
      finding = await fileFinding(context, await examine(context, workflow, failure, seen));
      findings.push(finding);
    }
    const isOneSided =
      !seen.base?.failures.some((other) => isSameFailure(other, failure)) || !seen.head.failures.includes(failure);
    if (finding.attribution !== "flaky" && (isOneSided || bothFailAlike(seen))) causes.push(failure);
  }
  return findings;
}

const bothFailAlike = ({ head, base }: Discovery) =>
  head.failures.every((failure) => base?.failures.some((other) => isSameFailure(other, failure)));

/** Head's failures. Base's count only when head has none, and base is not expected to meet head's new workflows. */
function candidates({ origin, waived }: PlannedWorkflow, { head, base }: Discovery): StepFailure[] {
  if (head.failures.length > 0) return head.failures;
  if (waived || head.blocked) return [];
  return (base?.failures ?? []).filter(({ kind }) => origin !== "head" || kind !== "broken-expectation");
}

async function examine(
  context: RunContext,
  whole: PlannedWorkflow,
  failure: StepFailure,
  seen: Discovery,
): Promise<Case> {
  const workflow = { ...whole, steps: whole.steps.slice(0, Math.max(failure.stepIndex, 0) + 1) };
  let recordings: Recordings = seen;
  if (!seen.base) {
    return {
      failure,
      workflow,
      confirmation: noReplays,
      recordings,
      excuse: "Base does not start, so there is nothing to compare with.",
    };
  }

  const pacing = replayPass(context, failure, [seen.head, seen.base]);
  // Both sides are traced, so that both are slowed alike, until a trace shows the failure.
  let pair: Recordings = {};
  let shown = false;
  let done = false;
  let latest = failure;
  const confirmation = await confirmOnSides(context, failure, {
    baseMayBeBlocked: whole.origin === "head",
    replay: async (role: SideRole) => {
      const result = await attempt(context.sides[role], workflow, { ...pacing, record: done ? "nothing" : "trace" });
      const outcome = replayResult(result, failure, workflow.steps.length);
      if (done) return outcome;
      latest = result.failures.find((found) => isSameFailure(found, failure)) ?? latest;
      pair[role] = result;
      shown ||= outcome === "failed";
      if (pair.head && pair.base) {
        if (shown) [recordings, done] = [pair, true];
        pair = {};
      }
      return outcome;
    },
  });
  const excuse = confirmation.attribution === "introduced" ? excuseFor(failure, seen.head, seen.base) : undefined;
  return { failure: latest, workflow, confirmation, recordings, excuse };
}

function excuseFor({ stepIndex }: StepFailure, head: Attempt, base: Attempt): string | undefined {
  const callsOf = (result: Attempt, steps = result.steps) => [
    ...result.startupCalls,
    ...steps.flatMap(({ calls }) => calls),
  ];
  const upToFailure = head.steps.slice(0, stepIndex + 1);
  const refused = excusingCall(
    { all: callsOf(head, upToFailure), inFailingStep: upToFailure.at(-1)?.calls ?? [] },
    callsOf(base),
  );
  return refused && `It follows a call to ${refused.host}, and ${describeRefusal(refused)}`;
}
