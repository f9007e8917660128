import type { FindingKind } from "../../../crds/report.ts";
import { isPageCheck, type Step } from "../../../crds/step.ts";
import { mapTexts } from "../../../lib/json.ts";
import { isDeliberate } from "../../checks/crash.ts";
import { routeOf } from "../../checks/normalise.ts";
import type { Attempt, StepFailure } from "../../confirm/attempt.ts";
import type { Discovery } from "../../engine/discovery.ts";
import { isNamedForTrouble } from "../../explorers/api/manners.ts";
import type { Change } from "../../explorers/change.ts";
import { isAbsent, unmockedHosts } from "../../tour/leads.ts";
import type { Take } from "./take.ts";

// A model can be talked into any steps. These rules keep such steps from blaming a change for what it does not do.

/** The others can be had for the asking: a log line that echoes an input, or a request for a decoy. */
const plainKinds: FindingKind[] = ["crash", "hang", "server-error", "page-error", "hydration-error"];

export interface Proposal {
  take: Take;
  failure: StepFailure;
  seen: Required<Discovery>;
  hasCode: boolean;
  /** A stack trace names a line that the change adds. */
  isOnAddedLine: boolean;
}

export const gotTo = ({ steps, blocked }: Attempt, { stepIndex }: StepFailure): boolean =>
  steps.length - Number(blocked) > stepIndex;

/** Base has no such route, control or command, so it cannot vouch for anything. */
export function isNewGround(base: Attempt, failure: StepFailure): boolean {
  const there = base.steps[failure.stepIndex];
  return !there || !gotTo(base, failure) || isAbsent(there.observation);
}

/** Why a failure that the change introduced must not block. */
export function misgivingAbout({ take, failure, seen, hasCode, isOnAddedLine }: Proposal): string | undefined {
  const observations = seen.head.steps.slice(0, failure.stepIndex + 1).map(({ observation }) => observation);
  const { exchanges = [], command } = observations.at(-1) ?? {};
  const routes = exchanges.map((exchange) => routeOf(exchange).replaceAll(":id", "{id}"));
  const [variables, mocked] = [take.env, take.mocks].map((setting) => Object.keys(setting).join(", "));
  const [unmocked] = observations.flatMap(unmockedHosts);
  const reasons: [unknown, string][] = [
    [failure.kind === "broken-expectation", "A model wrote the expectation, and the change may mean to break it."],
    [variables, `A model set ${variables} for it.`],
    [hasCode, "It takes a script that a model wrote."],
    [mocked, `A model wrote the replies of ${mocked}.`],
    [unmocked, `It follows a call to ${unmocked}, which has no mock.`],
    [!plainKinds.includes(failure.kind), "A model's own input can bring about a failure of this kind."],
    [command && isDeliberate(command.stderr), "The program may mean to refuse what a model gave it."],
    [routes.some(isNamedForTrouble), "The route may be meant to fail."],
    [
      isNewGround(seen.base, failure) && !isOnAddedLine,
      "Base cannot take these steps, and no stack trace leads to a line of the change.",
    ],
  ];
  return reasons.find(([applies]) => applies)?.[1];
}

/** Why a model's expectation that head does not meet is no finding at all. */
export function objectionTo(failure: StepFailure, step: Step, base: Attempt, change: Change): string | undefined {
  if (!gotTo(base, failure) || base.failures.some(({ kind }) => kind === "broken-expectation"))
    return `Base does not meet the model's expectation either. On head: ${failure.actual}`;
  const { noText, ...wanted } = "expect" in step ? { noText: undefined, ...step.expect } : { noText: undefined };
  const texts: string[] = [];
  mapTexts(failure.blocked && !isPageCheck(step) ? Object.values(step)[0] : wanted, (text) => texts.push(text));
  const gone = texts.find((text) => text.length > 2 && change.withdraws(text));
  if (gone) return `The model expected "${gone}", which the diff removes, so the difference looks meant.`;
  if (noText && change.introduces(noText))
    return `The model expected no "${noText}", which the diff adds, so the difference looks meant.`;
  return undefined;
}
