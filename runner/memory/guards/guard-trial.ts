import type { Guard } from "../../../crds/memory.ts";
import type { Finding, GuardRun } from "../../../crds/report.ts";
import { type Reproduction, reproductionSchema } from "../../../crds/reproduction.ts";
import { formatProblems, parseYamlFile } from "../../../crds/yaml-file.ts";
import { gotTo } from "../../agents/review/misgivings.ts";
import { mocksWith } from "../../agents/review/take.ts";
import { idOf } from "../../checks/failure.ts";
import { isOnBase, type StepFailure } from "../../confirm/attempt.ts";
import { isAlone } from "../../engine/alone.ts";
import type { RunContext } from "../../engine/context.ts";
import { freshPass } from "../../engine/exercise/reproduce.ts";
import type { Docket } from "../../engine/findings/docket.ts";
import { lostSecret } from "../../engine/replay.ts";
import type { Change } from "../../explorers/change.ts";
import type { PlannedWorkflow } from "../../explorers/workflow.ts";
import { misgivingAbout } from "./misgivings.ts";

export type Standing = Pick<GuardRun, "result" | "detail"> & { finding?: Finding };

export interface Court {
  context: RunContext;
  docket: Docket;
  change: Change;
}

const passesWhenUnsteady = 5;

const stale = (detail: string): Standing => ({ result: "stale", detail });

/** Only what replays pin on the change is filed, so a guard that has aged cannot leave a verdict open. */
export async function tryGuard(court: Court, guard: Guard): Promise<Standing> {
  const { context } = court;
  const { value: reproduction, problems } = parseYamlFile(Buffer.from(guard.reproduction), "file", reproductionSchema);
  if (problems) return stale(`its reproduction cannot be read (${formatProblems(problems.slice(0, 1))})`);
  // It was a failure to build or to start, and head is up.
  if (!reproduction.workflow) return { result: "held" };
  if (lostSecret(reproduction)) return stale("a secret was taken out of its steps");
  // The commands may come from a model, or from a commit that was replaced before the merge.
  if (!context.sandbox.isolation.isolated && reproduction.workflow.steps.some((step) => "run" in step))
    return { result: "not-run", detail: "its steps run a command, and the app is not isolated" };

  const { kind, title, unsteady } = reproduction.finding;
  const workflow: PlannedWorkflow = {
    ...reproduction.workflow,
    origin: "explorer",
    mocks: mocksWith(context.configs, reproduction.mocks ?? {}),
    // An expectation on the way to a crash may have aged, and must not keep the crash from showing.
    waived: kind !== "broken-expectation",
    title,
  };
  for (let pass = 1; ; pass += 1) {
    const standing = await passThrough(court, { guard, reproduction, workflow });
    if (standing.result !== "held" || !unsteady || pass === passesWhenUnsteady) return standing;
  }
}

export interface Subject {
  guard: Guard;
  reproduction: Reproduction;
  workflow: PlannedWorkflow;
}

async function passThrough(court: Court, subject: Subject): Promise<Standing> {
  const { context, docket } = court;
  const { reproduction, workflow } = subject;
  const { signature, kind } = reproduction.finding;
  const last = workflow.steps.length - 1;
  const seen = await freshPass(context, workflow);

  const isOwn = (failure: StepFailure) =>
    !isOnBase(seen.base, failure) && (isAlone(context.sides) || gotTo(seen.base, failure.stepIndex));

  const isSought = (one: StepFailure) => idOf(one) === signature && (!one.isPinned || one.stepIndex === last);
  // The same step failing the same way is the same bug, though a name in its error has changed.
  const isAlike = (one: StepFailure) => one.stepIndex === last && one.kind === kind && !one.blocked;
  const sought = seen.head.failures.find(isSought) ?? seen.head.failures.filter(isOwn).find(isAlike);
  const other = seen.head.failures.find((one) => one.kind !== "broken-expectation" && one.stepIndex >= 0 && isOwn(one));
  const failure = sought && isOwn(sought) ? sought : other;
  if (failure) {
    const misgiving = misgivingAbout(court, subject, failure, seen.head);
    const found = await docket.propose(context, { workflow, failure, misgiving }, seen);
    if (!("id" in found)) return stale(found.excuse ?? "it failed once, and replays did not pin it on the change");
    return failure === sought ? { result: "back", finding: found } : stale(`its steps now end in finding ${found.id}`);
  }
  if (sought) return stale(isOnBase(seen.base, sought) ? "it fails on base too" : "base cannot take its steps");
  if (!gotTo(seen.head, last)) return stale(`head stops at step ${seen.head.steps.length} of ${last + 1}`);
  const status = seen.head.steps[last]?.observation.exchanges?.[0]?.result;
  const isGone = (status === 404 || status === 405) && (reproduction.onBase?.status ?? 500) < 400;
  return isGone ? stale(`its route now answers ${status}`) : { result: "held" };
}
