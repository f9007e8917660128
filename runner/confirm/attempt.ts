import { readFile, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { runChecks } from "../checks/checks.ts";
import { type Failure, type FailureKey, isSameFailure } from "../checks/failure.ts";
import { startupFailure } from "../checks/startup.ts";
import type { PlannedWorkflow } from "../explorers/workflow.ts";
import type { Call } from "../gateway/protocol.ts";
import type { Meter, Ran } from "../reach/reach.ts";
import { bounded } from "../session/bounded.ts";
import type { Limits, Observation, View } from "../session/observation.ts";
import { Session, type SessionOptions } from "../session/session.ts";
import type { Side } from "../side/side.ts";
import type { ReplayResult } from "./confirm.ts";

const maxTraceBytes = 30 * 1024 * 1024;
const maxFailures = 20;
const lingerStepMs = 100;

export interface StepFailure extends Failure {
  /** -1 when the side did not come up again. */
  stepIndex: number;
}

export interface StepRecord {
  /** Cut to size, after the checks have seen all of it. */
  observation: Observation;
  failed: boolean;
  view?: View;
  ran?: Ran;
}

/** One pass through a workflow, from fresh data. */
export interface Attempt {
  /** The steps that were tried. */
  steps: StepRecord[];
  failures: StepFailure[];
  /** Calls made while the side started. */
  startupCalls: Call[];
  /** It stopped at a step that could not be done. */
  blocked: boolean;
  trace?: Buffer;
}

export interface AttemptOptions extends Omit<SessionOptions, "traced" | "onPage"> {
  scratch: string;
  limits(stepIndex: number): Limits;
  /** How long to watch after the last step. A failure that is `awaited` ends the watch. */
  lingerMs: number;
  awaited?: FailureKey;
  /** `views` takes a screenshot after each browser step, and `trace` a Playwright trace as well. */
  record: "nothing" | "views" | "trace";
  /** Measures which changed lines run. */
  meter?: () => Meter;
}

export async function attempt(side: Side, workflow: PlannedWorkflow, options: AttemptOptions): Promise<Attempt> {
  const { failure, calls: startupCalls } = await side.reset(workflow.mocks);
  if (failure)
    return { steps: [], failures: [{ ...startupFailure(failure), stepIndex: -1 }], startupCalls, blocked: false };

  const meter = options.meter?.();
  const session = new Session(side, {
    ...options,
    traced: options.record === "trace",
    onPage: async (page) => meter?.attach(page),
  });
  try {
    const result: Attempt = { steps: [], failures: [], startupCalls, blocked: false };
    for (const [stepIndex, step] of workflow.steps.entries()) {
      let observation = await session.perform(step, options.limits(stepIndex));
      if (stepIndex === workflow.steps.length - 1) observation = await linger(session, observation, options);
      const failures = runChecks(observation).filter(({ kind }) => !workflow.waived || kind !== "broken-expectation");
      for (const found of failures) {
        if (!failureIn(result, found) && result.failures.length < maxFailures)
          result.failures.push({ ...found, stepIndex });
      }
      const view = options.record === "nothing" ? undefined : await session.view(observation);
      result.steps.push({
        observation: bounded(observation),
        failed: failures.length > 0,
        view,
        ran: await meter?.sample(),
      });
      result.blocked = observation.blocked !== undefined;
      if (result.blocked || failures.some(endsWorkflow)) break;
    }
    result.trace = await takeTrace(session, join(options.scratch, `${side.name}-trace.zip`));
    return result;
  } finally {
    await meter?.close();
    await session.close();
  }
}

/** An error in the page or a 5xx in the background need not keep a user from going on. */
const endsWorkflow = ({ kind }: Failure) => !["page-error", "hydration-error", "server-error"].includes(kind);

async function linger(
  session: Session,
  last: Observation,
  { lingerMs, awaited }: AttemptOptions,
): Promise<Observation> {
  const deadline = Date.now() + lingerMs;
  const isOver = (failure: Failure) => failure.kind === "crash" || (awaited && isSameFailure(failure, awaited));
  let observation = last;
  while (Date.now() < deadline && !runChecks(observation).some(isOver)) {
    observation = await session.linger(observation, lingerStepMs);
  }
  return observation;
}

async function takeTrace(session: Session, path: string): Promise<Buffer | undefined> {
  if (!(await session.saveTrace(path))) return undefined;
  const trace = (await stat(path)).size <= maxTraceBytes ? await readFile(path) : undefined;
  await rm(path);
  return trace;
}

export const failureIn = (result: Attempt | undefined, failure: FailureKey): StepFailure | undefined =>
  result?.failures.find((found) => isSameFailure(found, failure));

/** What an attempt at `stepCount` steps says about one failure. */
export function replayResult(result: Attempt, failure: FailureKey, stepCount: number): ReplayResult {
  if (failureIn(result, failure)) return "failed";
  return result.blocked || result.steps.length < stepCount ? "blocked" : "passed";
}
