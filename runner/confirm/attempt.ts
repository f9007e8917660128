import { readFile, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { FindingKind, SideRole } from "../../crds/report.ts";
import { isBrowserStep, isPageCheck } from "../../crds/step.ts";
import { runChecks } from "../checks/checks.ts";
import { type Failure, type FailureKey, idOf, isFatal, isOutdoneBy, isSameFailure } from "../checks/failure.ts";
import { startupFailure } from "../checks/startup.ts";
import type { PlannedWorkflow } from "../explorers/workflow.ts";
import type { Call } from "../gateway/protocol.ts";
import type { Meter, Ran } from "../reach/reach.ts";
import { bounded } from "../session/bounded.ts";
import type { Limits, Observation, View } from "../session/observation.ts";
import { Session, type SessionOptions } from "../session/session.ts";
import type { Side, Startup } from "../side/side.ts";
import type { ReplayResult } from "./confirm.ts";

const maxTraceBytes = 30 * 1024 * 1024;
const maxFailures = 100;
const lingerStepMs = 100;
/** What a request or a command shows at once, or not at all. */
const ownResults: FindingKind[] = ["server-error", "logged-error", "leaked-decoy"];

export interface StepFailure extends Failure {
  /** -1 when the side did not come up again. */
  stepIndex: number;
  /** It is the step's own result. Others, such as an error in a page, may come a step sooner or later. */
  isPinned?: boolean;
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
  /** Ends the attempt before its next step. */
  signal?: AbortSignal;
  limits(stepIndex: number): Limits;
  /** How long to watch after the last step. A failure with the id `awaited` ends the watch. */
  lingerMs: number;
  awaited?: string;
  /** `views` takes a screenshot after each browser step, and `trace` a Playwright trace as well. */
  record: "nothing" | "views" | "trace";
  /** Measures which changed lines run. */
  meter?: () => Meter;
  /** Changes the side once it is fresh, until its next reset. */
  prepare?(): Promise<void>;
  /** Goes on from where the last attempt left the side, with no reset. */
  onUsedData?: boolean;
}

export async function attempt(side: Side, workflow: PlannedWorkflow, options: AttemptOptions): Promise<Attempt> {
  const startup: Startup = options.onUsedData ? { calls: [] } : await side.reset(workflow.mocks, workflow.env);
  const { failure, calls: startupCalls } = startup;
  if (failure)
    return { steps: [], failures: [{ ...startupFailure(failure), stepIndex: -1 }], startupCalls, blocked: false };

  await options.prepare?.();
  const meter = options.meter?.();
  const session = new Session(side, {
    ...options,
    traced: options.record === "trace",
    onPage: async (page) => meter?.attach(page),
  });
  try {
    const result: Attempt = { steps: [], failures: [], startupCalls, blocked: false };
    for (const [stepIndex, step] of workflow.steps.entries()) {
      options.signal?.throwIfAborted();
      let observation = await session.perform(step, options.limits(stepIndex));
      if (stepIndex === workflow.steps.length - 1) observation = await linger(session, observation, options);
      const failures = runChecks(observation).filter(({ kind }) => !workflow.waived || kind !== "broken-expectation");
      for (const found of failures) {
        const isPinned =
          found.kind === "broken-expectation" || (ownResults.includes(found.kind) && !isBrowserStep(step));
        const isKept = result.failures.length < maxFailures || endsWorkflow(found);
        if (isKept && !failureIn(result, { ...found, stepIndex }))
          result.failures.push({ ...found, stepIndex, isPinned });
      }
      meter?.note(observation);
      const known = failures.length === 0 ? unchangedView(observation, result.steps.at(-1)) : undefined;
      const [view, ran] = await Promise.all([
        options.record === "nothing" ? undefined : (known ?? session.view(observation)),
        meter?.sample(),
      ]);
      result.steps.push({ observation: bounded(observation), failed: failures.length > 0, view, ran });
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

/** How many of its steps could be done. */
export const stepsDone = ({ steps, blocked }: Attempt): number => steps.length - Number(blocked);

/** An error in the page or a 5xx in the background need not keep a user from going on. */
export const endsWorkflow = (failure: Failure) =>
  isFatal(failure) || failure.kind === "broken-expectation" || failure.kind === "start-failure";

/** A check that finds the page as the step before it left it needs no picture of its own. */
function unchangedView({ step, page, exchanges = [] }: Observation, before: StepRecord | undefined): View | undefined {
  const isSame = isPageCheck(step) && exchanges.length === 0 && isDeepStrictEqual(page, before?.observation.page);
  return isSame ? before?.view : undefined;
}

async function linger(
  session: Session,
  last: Observation,
  { lingerMs, awaited }: AttemptOptions,
): Promise<Observation> {
  const deadline = Date.now() + lingerMs;
  const isOver = (failure: Failure) => failure.kind === "crash" || idOf(failure) === awaited;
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

/** With a `stepIndex`, a step's own failure must be at that step: an old 500 must not hide a new one on its route. */
export function failureIn(
  result: Attempt | undefined,
  failure: FailureKey & { stepIndex?: number },
): StepFailure | undefined {
  const isInPlace = ({ isPinned, stepIndex }: StepFailure) =>
    !isPinned || stepIndex === (failure.stepIndex ?? stepIndex);
  return result?.failures.find((found) => isSameFailure(found, failure) && isInPlace(found));
}

/** Base has the failure, or at the same step one that is worse. */
export function isOnBase(base: Attempt | undefined, failure: StepFailure): boolean {
  const isWorse = (other: StepFailure) => other.stepIndex === failure.stepIndex && isOutdoneBy(failure, other);
  return failureIn(base, failure) !== undefined || base?.failures.some(isWorse) === true;
}

/** What an attempt says about a failure of its last step. */
export function replayResult(result: Attempt, failure: StepFailure, side: SideRole): ReplayResult {
  if (side === "base" ? isOnBase(result, failure) : failureIn(result, failure)) return "failed";
  return result.blocked || result.steps.length <= failure.stepIndex ? "blocked" : "passed";
}
