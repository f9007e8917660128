import type { FindingKind } from "../../../crds/report.ts";
import { idOf } from "../../checks/failure.ts";
import { type Attempt, type AttemptOptions, failureIn, type StepFailure } from "../../confirm/attempt.ts";

/** How long an attempt waits for what. */
export type Pacing = Pick<AttemptOptions, "limits" | "lingerMs" | "awaited">;

/** These may come a moment after the step that set them off. */
const lateKinds: FindingKind[] = [
  "crash",
  "page-error",
  "hydration-error",
  "server-error",
  "logged-error",
  "missing-asset",
  "leaked-decoy",
];
const leastPatienceMs = 1000;

export function firstPass(stepMs: number): Pacing {
  return { limits: () => ({ deadlineMs: stepMs, patienceMs: stepMs / 2 }), lingerMs: 200 };
}

/** For an attempt that looks for one known failure. A hang must outlast a tripled deadline. */
export function seekingPass(stepMs: number, kind: FindingKind, id: string): Pacing {
  return {
    limits: () => ({ deadlineMs: kind === "hang" ? 3 * stepMs : stepMs, patienceMs: stepMs / 2 }),
    lingerMs: lateKinds.includes(kind) ? 400 : 0,
    awaited: id,
  };
}

/**
 * The first pass gave an idle page its full time to meet the expectation. Replays give both sides three times what
 * the passing side needed, so that five failures do not cost five full waits.
 */
export function replayPass(stepMs: number, failure: StepFailure, seen: Attempt[]): Pacing {
  const pacing = seekingPass(stepMs, failure.kind, idOf(failure));
  if (failure.kind !== "broken-expectation") return pacing;
  const neededMs = seen.map((result) =>
    failureIn(result, failure) ? 0 : (result.steps[failure.stepIndex]?.observation.durationMs ?? Infinity),
  );
  const patienceMs = Math.min(stepMs / 2, Math.max(leastPatienceMs, 3 * Math.max(...neededMs)));
  return {
    ...pacing,
    limits: (index) => ({ deadlineMs: stepMs, patienceMs: index === failure.stepIndex ? patienceMs : stepMs / 2 }),
  };
}

/** For a failure that is already confirmed, where giving up too soon costs only a longer reproduction. */
export function hastyPass(stepMs: number, failure: StepFailure): Pacing {
  return {
    ...seekingPass(stepMs, failure.kind, idOf(failure)),
    limits: () => ({ deadlineMs: stepMs, patienceMs: Math.min(stepMs / 2, leastPatienceMs) }),
  };
}
