import { readFile, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import type { Browser } from "playwright-core";
import { runChecks } from "../checks/checks.ts";
import { type Failure, isSameFailure } from "../checks/failure.ts";
import { startupFailure } from "../checks/startup.ts";
import type { PlannedWorkflow } from "../explorers/workflow.ts";
import type { Call } from "../gateway/protocol.ts";
import type { Limits, Observation } from "../session/observation.ts";
import { Session } from "../session/session.ts";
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
  durationMs: number;
  calls: Call[];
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
  screenshot?: Buffer;
  trace?: Buffer;
}

export interface AttemptOptions {
  browser(): Promise<Browser>;
  scratch: string;
  limits(stepIndex: number): Limits;
  /** How long to watch after the last step. A failure that is `awaited` ends the watch. */
  lingerMs: number;
  awaited?: Pick<Failure, "kind" | "key">;
  record: "nothing" | "screenshot" | "trace";
}

export async function attempt(side: Side, workflow: PlannedWorkflow, options: AttemptOptions): Promise<Attempt> {
  const { failure, calls: startupCalls } = await side.reset(workflow.mocks);
  if (failure)
    return { steps: [], failures: [{ ...startupFailure(failure), stepIndex: -1 }], startupCalls, blocked: false };

  const session = new Session(side, { browser: options.browser, traced: options.record === "trace" });
  try {
    const result: Attempt = { steps: [], failures: [], startupCalls, blocked: false };
    for (const [stepIndex, step] of workflow.steps.entries()) {
      let observation = await session.perform(step, options.limits(stepIndex));
      if (stepIndex === workflow.steps.length - 1) observation = await linger(session, observation, options);
      const failures = runChecks(observation).filter(({ kind }) => !workflow.waived || kind !== "broken-expectation");
      for (const found of failures) {
        const isNew = !result.failures.some((known) => isSameFailure(known, found));
        if (isNew && result.failures.length < maxFailures) result.failures.push({ ...found, stepIndex });
      }
      result.steps.push({ durationMs: observation.durationMs, calls: observation.calls.slice(0, 200) });
      result.blocked = observation.blocked !== undefined;
      if (result.blocked || failures.some(endsWorkflow)) break;
    }
    if (options.record !== "nothing") result.screenshot = await session.screenshot();
    result.trace = await takeTrace(session, join(options.scratch, `${side.name}-trace.zip`));
    return result;
  } finally {
    await session.close();
  }
}

/** A page error or a 5xx in the background need not keep a user from going on. */
const endsWorkflow = ({ kind }: Failure) => kind !== "page-error" && kind !== "server-error";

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

/** What an attempt at `stepCount` steps says about one failure. */
export function replayResult(result: Attempt, failure: Pick<Failure, "kind" | "key">, stepCount: number): ReplayResult {
  if (result.failures.some((found) => isSameFailure(found, failure))) return "failed";
  return result.blocked || result.steps.length < stepCount ? "blocked" : "passed";
}
