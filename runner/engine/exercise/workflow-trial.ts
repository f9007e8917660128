import type { Difference, NotReached, Outcome, WorkflowRun } from "../../../crds/report.ts";
import { upgrades } from "../../../crds/step.ts";
import { pathOf } from "../../checks/normalise.ts";
import { type Attempt, endsWorkflow, type StepFailure } from "../../confirm/attempt.ts";
import type { Errand } from "../../explorers/faults.ts";
import type { PlannedWorkflow } from "../../explorers/workflow.ts";
import { isMockable } from "../../gateway/protocol.ts";
import { isExcused } from "../../memory/dismissals.ts";
import { isAlone } from "../alone.ts";
import { onBothSides, type RunContext } from "../context.ts";
import type { Docket } from "../findings/docket.ts";
import { type Settled, settleFailures } from "../findings/settle.ts";
import type { Discovery } from "../passes/discovery.ts";
import { firstPass } from "../passes/pacing.ts";
import { attemptOn } from "../passes/replays.ts";
import { type Comparison, compareSides } from "./compare.ts";
import { wayPast } from "./way-past.ts";

export interface WorkflowTrial extends Comparison {
  run: WorkflowRun;
  /** Why this workflow leaves the verdict open, if it does. */
  unresolved?: string;
  errands: Errand[];
}

export interface TrialState {
  number: number;
  baseIsUp: boolean;
  docket: Docket;
  /** What earlier workflows showed. */
  differences: Difference[];
  /** Its first pass, where that has been made already. */
  ahead?: Discovery;
}

/** Each further pass gets past one obstacle that is not the change's. */
const maxPasses = 4;

/** A pass in which anything may show. */
export async function discover(
  context: RunContext,
  workflow: PlannedWorkflow,
  { baseIsUp, onUsedData }: { baseIsUp: boolean; onUsedData?: boolean },
): Promise<Discovery> {
  const options = { ...firstPass(context.timeouts.stepMs), record: "views" as const, metered: true, onUsedData };
  const pass = (role: "head" | "base") => attemptOn(context, role, workflow, options);
  return baseIsUp ? onBothSides(pass) : { head: await pass("head") };
}

/** Runs a workflow on both sides, confirms what fails, and compares the rest. */
export async function tryWorkflow(
  context: RunContext,
  declared: PlannedWorkflow,
  { number, baseIsUp, docket, differences, ahead }: TrialState,
): Promise<WorkflowTrial> {
  const settled: Settled = [];
  async function passThrough(workflow: PlannedWorkflow, passesLeft: number): Promise<[PlannedWorkflow, Discovery]> {
    const seen = (passesLeft === maxPasses && ahead) || (await discover(context, workflow, { baseIsUp }));
    await settleFailures(docket, workflow, seen, settled);
    const [obstacle, finding] = settled.find(([failure]) => isLastWord(failure, seen.head)) ?? [];
    const next = passesLeft > 1 && obstacle && finding && wayPast(workflow, seen.head, obstacle, finding);
    return next ? passThrough(next, passesLeft - 1) : [workflow, seen];
  }
  const [workflow, seen] = await passThrough(declared, maxPasses);
  const { head, base } = seen;

  // Base was never meant to get through head's new workflows, and a broken one has its finding.
  const isComparable = base && workflow.origin !== "head" && !settled.some(([, { blocking }]) => blocking);
  const comparison =
    isComparable && !isAlone(context.sides)
      ? await compareSides(context, workflow, { head, base }, differences)
      : { differences: [], notReached: [] };

  const { name, origin, waived, steps } = declared;
  const outcomes =
    workflow.steps === steps
      ? { head: outcomeOf(head), base: outcomeOf(base) }
      : ({ head: "failed", base: settled.every(isOfChange) ? outcomeOf(base) : "failed" } as const);
  const evidence = await context.recorder.fileAttempts(`workflow-${number}`, seen);
  return {
    run: { name, origin, waived, steps: steps.length, ...outcomes, evidence },
    differences: comparison.differences,
    notReached: [...notReachedBy(workflow, head), ...comparison.notReached],
    unresolved: unresolvedBy(workflow, head, settled),
    errands: isComparable && !upgrades(steps) ? errandsOf(workflow, head) : [],
  };
}

/** For each outside host that a server calls, the workflow up to the first step that does. */
function errandsOf(workflow: PlannedWorkflow, head: Attempt): Errand[] {
  const hostsByStep = head.steps.map(({ observation }) => observation.calls.filter(isMockable).map(({ host }) => host));
  return [...new Set(hostsByStep.flat())].map((host) => {
    const steps = workflow.steps.slice(0, hostsByStep.findIndex((hosts) => hosts.includes(host)) + 1);
    return { workflow: { ...workflow, steps }, host };
  });
}

const isOfChange = ([, { attribution }]: Settled[number]) => attribution === "introduced";

const isLastWord = (failure: StepFailure, head: Attempt) => endsWorkflow(failure) && failure === head.failures.at(-1);

function outcomeOf(result: Attempt | undefined): Outcome {
  if (!result) return "not-run";
  if (result.failures.some((failure) => !failure.blocked)) return "failed";
  return result.blocked ? "blocked" : "passed";
}

function notReachedBy({ name, origin, steps }: PlannedWorkflow, head: Attempt): NotReached[] {
  const { observation, view } = head.steps.at(-1) ?? {};
  const isRefused = observation?.exchanges?.some(({ result }) => result === 401);
  const place = pathOf(observation?.page?.url ?? observation?.exchanges?.at(-1)?.url ?? "");
  const missed: NotReached[] = [];
  if (head.steps.length < steps.length) {
    missed.push({
      kind: "workflow",
      subject: name,
      detail: `head stopped at step ${head.steps.length} of ${steps.length}`,
    });
  }
  if ((view?.asksForPassword || isRefused) && (origin === "explorer" || head.blocked)) {
    missed.push({ kind: "login-wall", subject: place, detail: "it asks for a login; give the steps under users:" });
  }
  return missed;
}

/** A failure that base shares is no fault of the change, but some of them mean that the change was not tried. */
function unresolvedBy(
  { name, origin, waived, steps }: PlannedWorkflow,
  head: Attempt,
  settled: Settled,
): string | undefined {
  const isShared = ([{ kind }, { attribution }]: Settled[number]) =>
    kind === "broken-expectation" && attribution === "preexisting";
  if (origin === "head" && settled.some(isShared)) return `the new workflow "${name}" fails on both sides`;
  const isUnfinished = head.blocked || head.steps.length < steps.length;
  const isDismissed = settled.some(([failure, finding]) => isLastWord(failure, head) && isExcused(finding));
  return isUnfinished && !waived && !isDismissed
    ? `"${name}" stops at step ${head.steps.length} of ${steps.length}`
    : undefined;
}
