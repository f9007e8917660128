import { isMap } from "../../../crds/lenient-read.ts";
import { isBrowserStep, opensPage, type RequestStep, type Step } from "../../../crds/step.ts";
import { type Recording, takeOf } from "../../agents/review/take.ts";
import type { Sight } from "../../agents/tools/sight.ts";

const maxSteps = 25;
export const wayOut = /\b(log|sign)[ -]?(out|off)\b/i;
const secretName = /pass(word|code|phrase|wd)?\b|pwd|\bpin\b|secret/i;

/** Steps that seem to have logged a user in. */
export interface Candidate {
  name: string;
  steps: Step[];
  /** The same with a wrong password. Absent where there is none, as with a link by mail. */
  impostor?: Step[];
  /** The text of the page that the model reached. */
  pageText?: string;
}

/** What may be a login in a recording, the likeliest first. */
export function loginCandidates(recording: Recording): Candidate[] {
  const { sights, env, mocks, loginLength } = recording;
  // Later runs have neither a model's variables nor its mocks.
  if (loginLength > 0 || Object.keys({ ...env, ...mocks }).length > 0) return [];
  const ends = sights.filter((sight, index) => isThrough(sight, sights[index - 1]));
  // A user may have to sign up before logging in, so the first way in is the last of these before any way out.
  const firstIn = ends.findIndex(showsWayOut);
  return ends
    .slice(0, firstIn < 0 ? 2 : firstIn + 1)
    .reverse()
    .flatMap((end) => {
      const whole = takeOf(recording, end).steps.filter((step) => !("run" in step));
      const start = whole.findLastIndex((step) =>
        isBrowserStep(end.observation.step) ? "visit" in step : "request" in step,
      );
      // What the model did before is most often only looking around.
      const ways = start > 0 ? [whole.slice(start), whole] : [whole];
      return ways.filter((steps) => steps.length <= maxSteps).map((steps) => candidateOf(steps, end));
    });
}

const showsWayOut = (sight?: Sight) => wayOut.test(sight?.observation.page?.text ?? "");

function isThrough(sight: Sight, before?: Sight): boolean {
  const { step, blocked, replies } = sight.observation;
  if (blocked || sight.failures.some(({ kind }) => kind === "broken-expectation")) return false;
  if ("request" in step) return secretFieldOf(step) !== undefined && (replies?.[0]?.status ?? 500) < 400;
  if (!before || "visit" in step || !(isBrowserStep(step) || opensPage(step))) return false;
  const gotPast = before.view?.asksForPassword === true && sight.view?.asksForPassword === false;
  return gotPast || (showsWayOut(sight) && !showsWayOut(before));
}

const fieldsOf = ({ json, form }: RequestStep) => form ?? (isMap(json) ? json : {});
const secretFieldOf = (step: RequestStep) => Object.keys(fieldsOf(step)).find((key) => secretName.test(key));

function candidateOf(steps: Step[], end: Sight): Candidate {
  const fills = steps.filter((step) => "fill" in step);
  const request = steps.at(-1);
  const pageText = end.observation.page?.text;
  if (request && "request" in request) {
    const [fields, key = ""] = [fieldsOf(request), secretFieldOf(request)];
    const user = Object.entries(fields).find(
      ([name, value]) => /user|mail|login|name/i.test(name) && typeof value === "string",
    );
    const wrong = { ...fields, [key]: wrongValue(String(fields[key])) };
    const { save: _, expect: __, ...bare } = request;
    const impostor = steps.with(-1, (request.form ? { ...bare, form: wrong } : { ...bare, json: wrong }) as Step);
    return { name: nameOf(user?.[1]), steps, impostor };
  }
  const secret =
    fills.findLast(({ fill }) => secretName.test(JSON.stringify(fill))) ??
    (fills.length > 1 ? fills.at(-1) : undefined);
  const impostor = secret && steps.with(steps.indexOf(secret), { ...secret, value: wrongValue(secret.value) });
  return { name: nameOf(fills.find((fill) => fill !== secret)?.value), steps, impostor, pageText };
}

/** Of the same form, so that a field's own checks let it through. */
const wrongValue = (value: string) => (value.endsWith("7") ? `${value.slice(0, -1)}8` : `${value.slice(0, -1)}7`);

const nameOf = (value: unknown) => (typeof value === "string" && /^[\w.@+-]{1,60}$/.test(value) ? value : "user");
