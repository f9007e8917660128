import { type Attempt, failureIn, replayResult, type StepFailure } from "../../confirm/attempt.ts";
import { describeRefusal, excusingCall } from "../../confirm/refused-calls.ts";
import type { PlannedWorkflow } from "../../explorers/workflow.ts";
import { isAlone } from "../alone.ts";
import type { RunContext } from "../context.ts";
import { type Discovery, locate } from "../passes/discovery.ts";
import { replayPass } from "../passes/pacing.ts";
import { attemptOn, confirmOnSides, noReplays } from "../passes/replays.ts";
import { distil } from "./distil.ts";
import { type Case, titleOf } from "./finding.ts";

/** Confirms a failure. One that the change introduced is then shrunk and recorded in full. */
export async function examine(
  context: RunContext,
  whole: PlannedWorkflow,
  failure: StepFailure,
  seen: Discovery,
  onIntroduced?: (found: Case) => void,
): Promise<Case> {
  const workflow = { ...whole, steps: whole.steps.slice(0, Math.max(failure.stepIndex, 0) + 1) };
  const asSeen = { failure, workflow, recordings: seen, location: await locate(context, failure, seen) };
  if (!seen.base)
    return { ...asSeen, confirmation: noReplays, excuse: "Base does not start, so there is nothing to compare with." };

  const options = {
    ...replayPass(context.timeouts.stepMs, failure, [seen.head, seen.base]),
    record: "nothing" as const,
  };
  let confirmed = failure;
  const confirmation = await confirmOnSides(context, titleOf(failure, workflow), {
    baseMayBeBlocked: whole.origin === "head" || whole.baseMayBeBlocked === true,
    replay: async (role) => {
      const result = await attemptOn(context, role, workflow, options);
      confirmed = failureIn(result, failure) ?? confirmed;
      return replayResult(result, failure, role);
    },
  });
  const { head, base } = confirmation.replays;
  if (head.failed + base.failed === 0) return { ...asSeen, confirmation, location: undefined };
  if (confirmation.attribution !== "introduced") return { ...asSeen, confirmation };
  // With no base, only a refusal in the failing step excuses it.
  const excuse = excuseFor(failure, seen.head, isAlone(context.sides) ? seen.head : seen.base);
  if (excuse) return { ...asSeen, confirmation, excuse };
  onIntroduced?.({ ...asSeen, confirmation });
  // The time for agents can end here, and what is confirmed stands.
  const distilled = await distil(context, workflow, confirmed, seen.head, seen.base).catch((error) =>
    workflow.byModel && context.signal.aborted ? { shrinkRanOut: true } : Promise.reject(error),
  );
  return { ...asSeen, confirmation, ...distilled };
}

function excuseFor({ stepIndex, kind }: StepFailure, head: Attempt, base: Attempt): string | undefined {
  // A secret that was sent is no less sent for having been refused.
  if (kind === "leaked-decoy") return undefined;
  const callsOf = (result: Attempt, steps = result.steps) => [
    ...result.startupCalls,
    ...steps.flatMap(({ observation }) => observation.calls),
  ];
  const upToFailure = head.steps.slice(0, stepIndex + 1);
  const refused = excusingCall(
    { all: callsOf(head, upToFailure), inFailingStep: upToFailure.at(-1)?.observation.calls ?? [] },
    callsOf(base),
  );
  return refused && `It follows a call to ${refused.host}, and ${describeRefusal(refused)}`;
}
