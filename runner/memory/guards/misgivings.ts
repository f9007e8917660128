import { isDeepStrictEqual } from "node:util";
import { parseRequestLine } from "../../../crds/step.ts";
import { parseJson } from "../../../lib/json.ts";
import { shorten } from "../../../lib/text.ts";
import type { Attempt, StepFailure } from "../../confirm/attempt.ts";
import { isAlone } from "../../engine/alone.ts";
import { leavesOf } from "../../explorers/api/json.ts";
import type { Change } from "../../explorers/change.ts";
import { declaredWorkflows } from "../../explorers/declared.ts";
import { signOfIntent } from "../../explorers/intent.ts";
import type { Observation } from "../../session/observation.ts";
import type { Court, Subject } from "./guard-trial.ts";

/** Why a bug that is back does not block. */
export function misgivingAbout(
  { context, change }: Court,
  subject: Subject,
  failure: StepFailure,
  head: Attempt,
): string | undefined {
  const { guard, reproduction, workflow } = subject;
  const { configs } = context;
  if (guard.advisory) return "It did not block when it was first found, since its proof rests on a model's work.";
  const edited = Object.keys(reproduction.mocks ?? {}).find(
    (host) => !isDeepStrictEqual(configs.head.mocks?.[host], configs.base.mocks?.[host]),
  );
  if (edited) return `Its steps use an old mock of ${edited}, and the change edits that mock.`;
  if (isAlone(context.sides)) return undefined;
  if (failure.kind === "test-failure" && change.files.some(({ isInert, removed }) => isInert && removed.length > 0))
    return "The change edits tests, so it may mean to break this one.";
  if (failure.kind !== "broken-expectation") return undefined;
  if (declaredWorkflows(configs).some(({ name, waived }) => waived && name === workflow.name))
    return "The change edits or removes the workflow that this expectation came from.";
  const observation = head.steps[failure.stepIndex]?.observation;
  if (!observation) return undefined;
  const expected = signOfIntent(failure, observation.step, change);
  const sign = expected ? `It expects ${expected}` : signInRefusal(observation, change);
  return sign && `${sign}, so the difference looks meant.`;
}

/** A request that used to work is refused, in words that the change adds or at an address that it takes away. */
function signInRefusal({ step, replies = [] }: Observation, change: Change): string | undefined {
  const [reply] = replies;
  if (!("request" in step) || !reply || reply.status < 400 || reply.status >= 500) return undefined;
  if ((step.expect?.status ?? 200) >= 400) return undefined;
  const messages = [reply.text.trim(), ...leavesOf(parseJson(reply.text)).map(({ value }) => value)];
  const added = messages.find((text) => typeof text === "string" && /\w \w/.test(text) && change.introduces(text));
  if (added) return `It is refused with "${shorten(String(added), 100)}", which the diff adds`;
  const path = parseRequestLine(step.request).path.replace(/\?.*/, "");
  const isRemoved = reply.status === 404 && path.length > 1 && change.withdraws(path);
  return isRemoved ? `The diff removes ${path}` : undefined;
}
