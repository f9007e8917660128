import type { FindingKind } from "../../crds/report.ts";
import { type Failure, isSameFailure } from "../checks/failure.ts";
import type { Attempt, AttemptOptions, StepFailure } from "../confirm/attempt.ts";
import type { RunContext } from "./context.ts";

type Pacing = Omit<AttemptOptions, "record">;
type Setting = Pick<RunContext, "sandbox" | "scratch" | "timeouts">;

/** These may come a moment after the step that set them off. */
const lateKinds: FindingKind[] = ["crash", "page-error", "server-error"];
const leastPatienceMs = 1000;

export function firstPass({ sandbox, scratch, timeouts: { stepMs } }: Setting): Pacing {
  return {
    browser: () => sandbox.browser(),
    scratch,
    limits: () => ({ deadlineMs: stepMs, patienceMs: stepMs / 2 }),
    lingerMs: 200,
  };
}

/** For an attempt that looks for one known failure. A hang must outlast a tripled deadline. */
export function seekingPass(setting: Setting, failure: Pick<Failure, "kind" | "key">): Pacing {
  const { stepMs } = setting.timeouts;
  return {
    ...firstPass(setting),
    limits: () => ({ deadlineMs: failure.kind === "hang" ? 3 * stepMs : stepMs, patienceMs: stepMs / 2 }),
    lingerMs: lateKinds.includes(failure.kind) ? 600 : 0,
    awaited: failure,
  };
}

/**
 * The first pass gave an idle page its full time to meet the expectation. Replays give both sides three times what
 * the passing side needed, so that five failures do not cost five full waits.
 */
export function replayPass(setting: Setting, failure: StepFailure, discovery: Attempt[]): Pacing {
  const pacing = seekingPass(setting, failure);
  if (failure.kind !== "broken-expectation") return pacing;
  const neededMs = discovery.map(({ failures, steps }) =>
    failures.some((other) => isSameFailure(other, failure)) ? 0 : (steps[failure.stepIndex]?.durationMs ?? Infinity),
  );
  const patienceMs = Math.max(leastPatienceMs, 3 * Math.max(...neededMs));
  return {
    ...pacing,
    limits: (stepIndex) => {
      const limits = pacing.limits(stepIndex);
      return stepIndex === failure.stepIndex
        ? { ...limits, patienceMs: Math.min(patienceMs, limits.patienceMs) }
        : limits;
    },
  };
}
