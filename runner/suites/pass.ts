import type { Outcome, SideRole } from "../../crds/report.ts";
import type { RunStep } from "../../crds/step.ts";
import type { TestFailure } from "../checks/test-failure.ts";
import type { Attempt, StepFailure } from "../confirm/attempt.ts";
import { isAlone, noAttempt } from "../engine/alone.ts";
import { onBothSides, type RunContext } from "../engine/context.ts";
import { firstPass } from "../engine/passes/pacing.ts";
import { attemptOn, type PassOptions } from "../engine/passes/replays.ts";
import { mocksOfBoth, type PlannedWorkflow } from "../explorers/workflow.ts";
import type { Call } from "../gateway/protocol.ts";
import type { Suite } from "./suite.ts";

export type Failed = TestFailure & StepFailure;

/** One run of a suite on one side, from fresh data. */
export interface Pass {
  attempt: Attempt;
  /** `blocked`: the command did not start, or did not end. */
  outcome: Exclude<Outcome, "not-run">;
  failed: Failed[];
  /** What the command printed. Long output keeps only its start. */
  output: string;
  calls: Call[];
  /** With the restart before it, which each replay costs too. */
  durationMs: number;
}

export type Passes = Record<SideRole, Pass>;

/** Base's pass, where there is no base. It passes, so that head's failures are all its own. */
export const noPass = (): Pass => ({
  attempt: noAttempt(),
  outcome: "passed",
  failed: [],
  output: "",
  calls: [],
  durationMs: 0,
});

export function workflowOf({ configs }: RunContext, { name }: Suite, step: RunStep): PlannedWorkflow {
  const mocks = mocksOfBoth(configs);
  return { name, origin: "explorer", steps: [step], mocks, waived: false };
}

export async function runPass(
  context: RunContext,
  role: SideRole,
  workflow: PlannedWorkflow,
  options: Pick<PassOptions, "metered" | "prepare"> = {},
): Promise<Pass> {
  if (role === "base" && isAlone(context.sides)) return noPass();
  const startedAt = Date.now();
  const pacing = { ...firstPass(context.timeouts.stepMs), lingerMs: 0 };
  const attempt = await attemptOn(context, role, workflow, { ...pacing, record: "nothing", ...options });
  // What the tests left running would hold ports against the other side.
  await context.sides[role].stop();
  const { command, calls = [] } = attempt.steps[0]?.observation ?? {};
  return {
    attempt,
    outcome: !command?.exit ? "blocked" : command.exit.code === 0 ? "passed" : "failed",
    failed: attempt.failures.filter(({ kind }) => kind === "test-failure"),
    output: command ? `${command.stdout}\n${command.stderr}` : "",
    calls,
    durationMs: Date.now() - startedAt,
  };
}

/** Without isolation the sides share their ports, and tests like fixed ones, so then they take turns. */
export async function passOnBoth(context: RunContext, workflows: Record<SideRole, PlannedWorkflow>): Promise<Passes> {
  const pass = (role: SideRole) => runPass(context, role, workflows[role], { metered: true });
  if (context.sandbox.isolation.isolated) return onBothSides(pass);
  await context.sides.base.stop();
  return { head: await pass("head"), base: await pass("base") };
}

export const hasFailed = ({ failed }: Pass, { key }: Failed): boolean => failed.some((other) => other.key === key);
