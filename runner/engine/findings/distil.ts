import type { Step } from "../../../crds/step.ts";
import { shorten } from "../../../lib/text.ts";
import { isSameFailure } from "../../checks/failure.ts";
import { normaliseError } from "../../checks/normalise.ts";
import { type Attempt, failureIn, isOnBase, type StepFailure, stepsDone } from "../../confirm/attempt.ts";
import { shrink } from "../../confirm/shrink.ts";
import type { PlannedWorkflow } from "../../explorers/workflow.ts";
import { budgetOf, onBothSides, type RunContext } from "../context.ts";
import { type Discovery, locate } from "../passes/discovery.ts";
import { hastyPass } from "../passes/pacing.ts";
import { attemptOn } from "../passes/replays.ts";
import { type Case, titleOf } from "./finding.ts";

/** A failure that the change is known to have introduced. */
interface Culprit {
  context: RunContext;
  workflow: PlannedWorkflow;
  failure: StepFailure;
  /** Base's first pass, if it got through the steps and so can vouch that fewer of them still make sense. */
  control?: Attempt;
}

/** Shrinks an introduced failure, and records the steps that are left. `head` and `base` are the first passes. */
export async function distil(
  context: RunContext,
  workflow: PlannedWorkflow,
  failure: StepFailure,
  head: Attempt,
  base: Attempt,
): Promise<Partial<Case>> {
  const control = getsThrough(base, workflow.steps.length, head) ? base : undefined;
  const culprit = { context, workflow, failure, control };
  const { steps, finished } = await shrinkSteps(culprit);
  const shrunk = steps === workflow.steps ? undefined : await record(culprit, steps);
  const proof = shrunk ?? (await record(culprit, workflow.steps));
  return { failure, ...proof, shrunkFrom: shrunk && workflow.steps.length, shrinkRanOut: !finished };
}

/** Whether `result` did `count` steps, with no failure but hard ones that `before` had too. */
function getsThrough(result: Attempt, count: number, before: Attempt): boolean {
  const failures = result.failures.filter(({ stepIndex }) => stepIndex < count);
  return (
    stepsDone(result) >= count &&
    failures.every(
      (failure) => failure.kind !== "broken-expectation" && before.failures.some((old) => isSameFailure(old, failure)),
    )
  );
}

/** Head fails in the same way and for the same reason, and base still gets through. */
function proves({ failure, control }: Culprit, steps: Step[], { head, base }: Discovery): boolean {
  const atLastStep = { ...failure, stepIndex: steps.length - 1 };
  const found = failureIn(head, atLastStep);
  if (!found || head.steps.length < steps.length || isOnBase(base, atLastStep)) return false;
  const isSameReason = failure.kind === "hang" || normaliseError(found.actual) === normaliseError(failure.actual);
  return isSameReason && (!control || (base !== undefined && getsThrough(base, steps.length, control)));
}

async function shrinkSteps(culprit: Culprit): Promise<{ steps: Step[]; finished: boolean }> {
  const { context, workflow, failure, control } = culprit;
  const { shrinkMs, stepMs } = context.timeouts;
  const start = control ? workflow.steps : withoutLastExpectation(workflow.steps, failure);
  if (shrinkMs === 0 || !start) return { steps: workflow.steps, finished: true };
  context.progress({ state: "doing", message: `Shrinking: ${shorten(titleOf(failure, workflow), 80)}` });
  const options = { ...hastyPass(stepMs, failure), record: "nothing" as const };
  const shrunk = await shrink(start, {
    hasTimeLeft: budgetOf(shrinkMs),
    loginLength: workflow.loginLength,
    stillShows: async (steps) => {
      const pass = (role: "head" | "base") => attemptOn(context, role, { ...workflow, steps }, options);
      return proves(culprit, steps, control ? await onBothSides(pass) : { head: await pass("head") });
    },
  });
  return shrunk.steps === start ? { ...shrunk, steps: workflow.steps } : shrunk;
}

/**
 * With no side on which it holds, nothing vouches that a fix would meet the last step's expectation after a cut. A hard
 * failure of a request needs none. Nothing when the expectation cannot go.
 */
function withoutLastExpectation(steps: Step[], { kind }: StepFailure): Step[] | undefined {
  const last = steps.at(-1);
  if (!last || kind === "broken-expectation" || "run" in last) return undefined;
  if (!("request" in last)) return "expect" in last || "parallel" in last ? undefined : steps;
  const { expect: _expect, save: _save, ...bare } = last;
  return steps.with(-1, bare);
}

/** One more pass with everything recorded. Nothing when it does not show the failure, as a race may not. */
async function record(culprit: Culprit, steps: Step[]): Promise<Partial<Case> | undefined> {
  const { context, failure } = culprit;
  const workflow = { ...culprit.workflow, steps };
  // It waits on after the failure, for the log lines and spans that follow it.
  const pacing = { ...hastyPass(context.timeouts.stepMs, failure), awaited: undefined, lingerMs: 400 };
  const recordings = await onBothSides((role) =>
    attemptOn(context, role, workflow, { ...pacing, record: "trace", metered: true }),
  );
  const found = failureIn(recordings.head, { ...failure, stepIndex: steps.length - 1 });
  if (!found || (steps !== culprit.workflow.steps && !proves(culprit, steps, recordings))) return undefined;
  const location = await locate(context, found, recordings);
  // Only the confirmed hang has outlasted the tripled deadline.
  return { workflow, recordings, failure: failure.kind === "hang" ? failure : found, ...(location && { location }) };
}
