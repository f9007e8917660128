import type { Location } from "../../crds/report.ts";
import { formatDuration } from "../../lib/duration.ts";
import { shorten } from "../../lib/text.ts";
import { type Confirmation, confirm } from "../confirm/confirm.ts";
import { budgetOf, otherSide, type RunContext } from "../engine/context.ts";
import type { Case } from "../engine/findings/finding.ts";
import { locate } from "../engine/passes/discovery.ts";
import type { PlannedWorkflow } from "../explorers/workflow.ts";
import { isTestFile } from "./edits.ts";
import { narrowCommand } from "./narrow.ts";
import { newRefusal } from "./obstacles.ts";
import { type Failed, hasFailed, type Passes, passOnBoth, runPass, workflowOf } from "./pass.ts";
import type { Suite } from "./suite.ts";
import { baseRanThemAll } from "./triage.ts";

export type Ruling =
  | { kind: "proved"; found: Case }
  | { kind: "unproved"; why: string }
  | { kind: "refused"; why: string }
  | { kind: "unsteady"; replays: Confirmation["replays"] };

/** A command that shows the failure, and its pass on each side. */
interface Exhibit {
  workflow: PlannedWorkflow;
  passes: Passes;
}

const pairsNeeded = 5;
/** A suite this quick is replayed whole, since trying a narrower command would cost more than it saves. */
const quickMs = 3000;

/**
 * Replays a test that fails on head alone. Only a proved case is for the docket: any other would leave the verdict
 * open there, and many a sound project has an unsteady test.
 */
export async function examineTest(context: RunContext, suite: Suite, failure: Failed, whole: Passes): Promise<Ruling> {
  if (suite.isRedefined)
    return { kind: "unproved", why: "the change edits the command or the tools that run the tests" };
  const isWholeEnough = baseRanThemAll(whole) && whole.head.durationMs < quickMs;
  const narrowed = isWholeEnough ? undefined : await narrow(context, suite, failure, whole);
  const { workflow, passes } = narrowed ?? { workflow: workflowOf(context, suite, suite.steps.head), passes: whole };

  const refusal = newRefusal(passes.head.calls, passes.base.calls);
  if (refusal) return { kind: "refused", why: refusal };
  if (!baseRanThemAll(passes)) return { kind: "unproved", why: "base fails other tests, and may not have run these" };
  const costMs = pairsNeeded * (passes.head.durationMs + passes.base.durationMs);
  if (costMs > context.timeouts.testMs) {
    return {
      kind: "unproved",
      why: `replays would take about ${formatDuration(costMs)}, which is more than timeouts.test`,
    };
  }

  const confirmation = await replay(context, workflow, failure);
  if (confirmation.stoppedBy) return { kind: "unproved", why: "the replays could not be finished" };
  if (confirmation.attribution !== "introduced") return { kind: "unsteady", replays: confirmation.replays };
  const recordings = { head: passes.head.attempt, base: passes.base.attempt };
  const location = await locateCause(context, failure, passes);
  return { kind: "proved", found: { failure, workflow, confirmation, recordings, location } };
}

/** Nothing when the test does not behave alone as it does among the others. */
async function narrow(context: RunContext, suite: Suite, failure: Failed, whole: Passes): Promise<Exhibit | undefined> {
  const run = failure.test && narrowCommand(suite.steps.head.run, suite.script, failure.test);
  if (!run) return undefined;
  const workflow = workflowOf(context, suite, { ...suite.steps.head, run });
  const passes = await passOnBoth(context, { head: workflow, base: workflow });
  const isBaseAsBefore =
    passes.base.outcome !== "blocked" && passes.base.failed.every((old) => hasFailed(whole.base, old));
  return hasFailed(passes.head, failure) && isBaseAsBefore ? { workflow, passes } : undefined;
}

function replay(context: RunContext, workflow: PlannedWorkflow, failure: Failed): Promise<Confirmation> {
  context.progress({ state: "doing", message: `Replaying: ${shorten(failure.title, 80)}` });
  return confirm({
    baseMayBeBlocked: false,
    // Five pairs were estimated to fit in testMs. Twice that allows for a machine that has become slower.
    hasTimeLeft: budgetOf(2 * context.timeouts.testMs),
    replay: async (role) => {
      await context.sides[otherSide(role)].stop();
      const pass = await runPass(context, role, workflow);
      if (hasFailed(pass, failure)) return "failed";
      return pass.outcome === "blocked" || pass.failed.some(({ test }) => !test) ? "blocked" : "passed";
    },
  });
}

/** A failed assertion's stack ends in the test, which says less than a changed line that ran. */
async function locateCause(context: RunContext, failure: Failed, passes: Passes): Promise<Location | undefined> {
  const seen = { head: passes.head.attempt, base: passes.base.attempt };
  const named = await locate(context, failure, seen);
  if (named && !isTestFile(named.file)) return named;
  return (await locate(context, { ...failure, stack: undefined }, seen)) ?? named;
}
