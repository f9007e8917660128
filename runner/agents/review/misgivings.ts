import type { FindingKind, Place } from "../../../crds/report.ts";
import type { Step } from "../../../crds/step.ts";
import { isDeliberate, showsStack } from "../../checks/crash.ts";
import { routeOf } from "../../checks/normalise.ts";
import type { Attempt, StepFailure } from "../../confirm/attempt.ts";
import type { Discovery } from "../../engine/passes/discovery.ts";
import { isNamedForTrouble } from "../../explorers/api/manners.ts";
import type { Change } from "../../explorers/change.ts";
import { signOfIntent } from "../../explorers/intent.ts";
import type { Observation } from "../../session/observation.ts";
import { isAbsent, unmockedHosts } from "../../tour/leads.ts";
import type { Take } from "./take.ts";

// A model can be talked into any steps. These rules keep such steps from blaming a change for what it does not do.

/**
 * Failures that are surely the app's fault. A model can provoke the others: a log line that echoes its input, or a
 * request for a decoy.
 */
const plainKinds: FindingKind[] = ["crash", "hang", "server-error", "page-error", "hydration-error"];
export const isPlain = ({ kind }: StepFailure): boolean => plainKinds.includes(kind);

export interface Proposal {
  take: Take;
  failure: StepFailure;
  seen: Required<Discovery>;
  hasCode: boolean;
  change: Change;
  /** Of a whole repository, where every line counts as new. */
  isReview?: boolean;
  /** The line of the project that a stack trace names. */
  traced?: Place;
}

/** Whether the step was taken, however it ended. */
export const gotTo = ({ steps, blocked }: Attempt, stepIndex: number): boolean =>
  steps.length - Number(blocked) > stepIndex;

/** Base has no such route, control or command, so it cannot vouch for anything. */
export function isNewGround(base: Attempt, failure: StepFailure): boolean {
  const there = base.steps[failure.stepIndex];
  return !there || !gotTo(base, failure.stepIndex) || isAbsent(there.observation);
}

/** A line that was only moved brings its old faults along. */
function isNewLine(change: Change, place?: Place): boolean {
  const added = change.files.find(({ path }) => path === place?.file)?.added;
  const line = added?.find(({ number }) => number === place?.line);
  return line !== undefined && change.introduces(line.text.trim());
}

/** The checks let a 5xx or a stack trace pass in a step that expects its status or its exit code. */
function baseFailsAsExpected({ kind }: StepFailure, onBase?: Observation): boolean {
  if (!onBase || !/^(crash|server-error)$/.test(kind)) return false;
  const { step, command, exchanges = [] } = onBase;
  if (command) return command.exit?.code !== 0 && showsStack(command.stderr) && "expect" in step;
  return ("request" in step || "parallel" in step) && exchanges.some(({ result }) => Number(result) >= 500);
}

/** Why a failure that the change introduced must not block. */
export function misgivingAbout({
  take,
  failure,
  seen,
  hasCode,
  change,
  isReview,
  traced,
}: Proposal): string | undefined {
  const observations = seen.head.steps.slice(0, failure.stepIndex + 1).map(({ observation }) => observation);
  const onBase = seen.base.steps.map(({ observation }) => observation);
  const { step, exchanges = [], command } = observations.at(-1) ?? {};
  const isUnavailable = exchanges.some(({ result }) => result === 501 || result === 503);
  const isSetUpOnHeadAlone = observations.some((one, index) => {
    const there = onBase[index];
    return there && isAbsent(there) && !isAbsent(one);
  });
  const routes = exchanges.map((exchange) => routeOf(exchange).replaceAll(":id", "{id}"));
  const [variables, mocked] = [take.env, take.mocks].map((setting) => Object.keys(setting).join(", "));
  const [unmocked] = observations.flatMap(unmockedHosts);
  const reasons: [unknown, string][] = [
    [
      failure.kind === "broken-expectation",
      `A model wrote the expectation, and ${isReview ? "the app may not mean to meet it" : "the change may mean to break it"}.`,
    ],
    [variables, `A model set ${variables} for it.`],
    [hasCode, "It takes a script that a model wrote."],
    [mocked, `A model wrote the replies of ${mocked}.`],
    [unmocked, `It follows a call to ${unmocked}, which has no mock.`],
    [!isPlain(failure), "A model's own input can bring about a failure of this kind."],
    [command && isDeliberate(command.stderr), "The program may mean to refuse what a model gave it."],
    [routes.some(isNamedForTrouble), "The route may be meant to fail."],
    [failure.kind === "hang" && step && "timeout" in step, "A model chose how long the command may take."],
    [
      baseFailsAsExpected(failure, onBase[failure.stepIndex]),
      "Base fails at this step too, in a way that the model expected.",
    ],
    [
      failure.kind === "server-error" && isUnavailable && !isNewLine(change, traced),
      "501 and 503 are how an app says on purpose that it is not available.",
    ],
    [isReview && !traced, "No stack trace leads to a line of the project."],
    [
      !isReview && (isNewGround(seen.base, failure) ? !isNewLine(change, traced) : isSetUpOnHeadAlone && !traced),
      "Base cannot take these steps, and no stack trace leads to a line of the change.",
    ],
  ];
  return reasons.find(([applies]) => applies)?.[1];
}

/** Why a model's expectation that head does not meet is no finding at all. */
export function objectionTo(failure: StepFailure, step: Step, base: Attempt, change: Change): string | undefined {
  if (!gotTo(base, failure.stepIndex) || base.failures.some(({ kind }) => kind === "broken-expectation"))
    return `Base does not meet the model's expectation either. On head: ${failure.actual}`;
  const sign = signOfIntent(failure, step, change);
  return sign && `The model expected ${sign}, so the difference looks meant.`;
}
