import type { Login } from "../../../crds/report.ts";
import type { Step } from "../../../crds/step.ts";
import { withLiteralsEscaped } from "../../../crds/variables.ts";
import { parseJson } from "../../../lib/json.ts";
import type { Recording } from "../../agents/review/take.ts";
import type { Attempt } from "../../confirm/attempt.ts";
import type { RunContext } from "../../engine/context.ts";
import { leavesOf } from "../../explorers/api/json.ts";
import { tokenKey } from "../../explorers/api/tokens.ts";
import { usersOn } from "../../project/configs.ts";
import type { Reply } from "../../session/observation.ts";
import { type Candidate, loginCandidates, wayOut } from "./candidates.ts";
import { passOfLogin, stopOf } from "./pass.ts";

const maxTried = 4;
const maxLearned = 2;

/** The logins in what investigators did. Each has worked from fresh data, and ends in a check that a user is in. */
export async function learnLogins(context: RunContext, recordings: Recording[]): Promise<Login[]> {
  const known = Object.keys(usersOn(context.configs));
  const logins: Login[] = [];
  const tried = new Set<string>();
  for (const candidate of recordings.flatMap(loginCandidates)) {
    const { name } = candidate;
    const key = JSON.stringify(candidate.steps);
    if (tried.size === maxTried || logins.length === maxLearned) break;
    if (tried.has(key) || known.includes(name) || logins.some((login) => login.name === name)) continue;
    tried.add(key);
    context.progress({ state: "doing", message: "Trying a model's login from fresh data" });
    const steps = await proven(context, candidate);
    if (steps) logins.push({ name, steps: withLiteralsEscaped(steps) });
  }
  return logins;
}

/** The steps with their check, if a wrong password does not meet it too. */
async function proven(context: RunContext, candidate: Candidate): Promise<Step[] | undefined> {
  const { steps, impostor } = candidate;
  const real = await passOfLogin(context, "head", steps);
  if (stopOf(real, steps)) return undefined;
  const refused = impostor && (await passOfLogin(context, "head", impostor));
  const checked = withReplyCheck(steps, real, refused) ?? withPageCheck(candidate, real, refused);
  return checked && !stopOf(await passOfLogin(context, "head", checked), checked) ? checked : undefined;
}

const endOf = (pass?: Attempt) => pass?.steps.at(-1)?.observation;

/** A value that is not there to save fails the step, so a `save` is a check too. */
function withReplyCheck(steps: Step[], real: Attempt, refused?: Attempt): Step[] | undefined {
  const last = steps.at(-1);
  const [reply, refusal] = [real, refused].map((pass) => endOf(pass)?.replies?.[0]);
  if (!last || !("request" in last) || !reply || !refusal || reply.status >= 400) return undefined;
  const checked = ({ save, text }: { save?: Record<string, string>; text?: string }) =>
    steps.with(-1, { ...last, expect: { status: reply.status, ...(text && { text }) }, ...(save && { save }) });
  const tokenIn = ({ text }: Reply) =>
    leavesOf(parseJson(text)).find(({ key, value }) => tokenKey.test(key) && typeof value === "string")?.source;
  const [token, exit] = [tokenIn(reply), wayOut.exec(reply.text)?.[0]];
  if (token && !tokenIn(refusal)) return checked({ save: { token } });
  if (reply.status !== refusal.status) return checked({});
  if ("set-cookie" in reply.headers && !("set-cookie" in refusal.headers))
    return checked({ save: { cookie: "headers.set-cookie" } });
  return exit && !wayOut.test(refusal.text) ? checked({ text: exit }) : undefined;
}

function withPageCheck({ steps, pageText = "" }: Candidate, real: Attempt, refused?: Attempt): Step[] | undefined {
  const text = endOf(real)?.page?.text;
  if (text === undefined || "request" in (steps.at(-1) ?? {})) return undefined;
  const exit = wayOut.exec(text)?.[0];
  if (exit) return [...steps, { expect: { text: exit } }];
  if (!refused) return undefined;
  const refusal = endOf(refused)?.page?.text ?? "";
  // The model saw it too, so it is the same each time. A number is still likely to change with the data.
  const sign = text
    .split("\n")
    .map((line) => line.trim())
    .filter((line) => line.length >= 3 && line.length <= 80 && pageText.includes(line) && !refusal.includes(line))
    .sort((a, b) => Number(/\d/.test(a)) - Number(/\d/.test(b)))[0];
  return sign ? [...steps, { expect: { text: sign } }] : undefined;
}
