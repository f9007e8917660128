import type { Investigation } from "../../../crds/report.ts";
import { isPageCheck } from "../../../crds/step.ts";
import { withLiteralsEscaped } from "../../../crds/variables.ts";
import { oneLine, shorten } from "../../../lib/text.ts";
import { type Attempt, isOnBase, type StepFailure } from "../../confirm/attempt.ts";
import { isAlone } from "../../engine/alone.ts";
import type { RunContext } from "../../engine/context.ts";
import { freshPass } from "../../engine/exercise/reproduce.ts";
import type { Docket } from "../../engine/findings/docket.ts";
import { locate } from "../../engine/passes/discovery.ts";
import { countsOn } from "../../engine/passes/replays.ts";
import type { Change } from "../../explorers/change.ts";
import type { PlannedWorkflow } from "../../explorers/workflow.ts";
import type { Inquiry } from "./investigate.ts";
import { isNewGround, isPlain, misgivingAbout, objectionTo } from "./misgivings.ts";
import { isHard, type Take, workflowOf } from "./take.ts";

export interface Court {
  /** Its sides are copies when the take has a model's code. */
  context: RunContext;
  hasCode: boolean;
  docket: Docket;
  change: Change;
}

export type Ruling = Pick<Investigation, "outcome" | "finding" | "detail">;
export type Proof = Omit<Investigation, "suspicion" | "location">;

interface Hearing extends Court {
  take: Take;
  workflow: PlannedWorkflow;
  seen: Record<"head" | "base", Attempt>;
}

const maxHardFailures = 3;

export const open = (detail: string): Ruling => ({ outcome: "open", detail: shorten(oneLine(detail), 500) });

/** The report's fields for a take, without the outcome of its replays. */
export function accountOf({ steps, env, mocks }: Take): Omit<Proof, keyof Ruling> {
  const mocked = Object.keys(mocks);
  return {
    steps: withLiteralsEscaped(steps),
    ...(Object.keys(env).length > 0 && { env }),
    ...(mocked.length > 0 && { mocked }),
    evidence: [],
  };
}

/** Replays what a model recorded on both sides, and hands a failure of head alone to the confirmer. */
export async function prove(court: Court, inquiry: Inquiry, take: Take, evidenceFolder: string): Promise<Proof> {
  const { context } = court;
  const name = shorten(inquiry.suspicion.what, 120);
  context.progress({ state: "doing", message: `Replaying a model's steps: ${shorten(name, 80)}` });
  const workflow = { ...workflowOf(take, context.configs, name), title: inquiry.conclusion?.title ?? name };
  const seen = await freshPass(context, workflow);
  const evidence = await context.recorder.fileAttempts(evidenceFolder, seen);
  return { ...accountOf(take), ...(await judge({ ...court, take, workflow, seen }, inquiry)), evidence };
}

/** A failure on the way that is already known, or that replays do not bear out, must not hide a later one. */
export async function judge(hearing: Hearing, inquiry: Pick<Inquiry, "conclusion">): Promise<Ruling> {
  const known = hearing.docket.findings.map(({ id }) => id);
  const rulings: Ruling[] = [];
  const hard = await withoutExpectations(hearing);
  const failures = ownHardFailures(hard.seen);
  for (const failure of failures.slice(0, maxHardFailures)) {
    const workflow = { ...hard.workflow, baseMayBeBlocked: isNewGround(hard.seen.base, failure) };
    const ruling = await propose({ ...hard, workflow }, failure);
    if (ruling.finding && !known.includes(ruling.finding)) return ruling;
    rulings.push(ruling);
  }
  const lastAction = hearing.take.steps.findLastIndex((step) => !isPageCheck(step) && !("wait" in step));
  const explainsTheEnd = failures.some(({ stepIndex }) => stepIndex >= lastAction);
  const onTheWay = rulings.find(({ finding }) => finding) ?? rulings[0];
  if (onTheWay && explainsTheEnd) return onTheWay;
  const atTheEnd = await ruleOnExpectation(hearing, inquiry);
  return atTheEnd.finding ? atTheEnd : (onTheWay ?? atTheEnd);
}

/** Those that could block come first. */
const ownHardFailures = ({ head, base }: Hearing["seen"]) =>
  head.failures
    .filter((failure) => isHard(failure) && failure.stepIndex >= 0 && !isOnBase(base, failure))
    .sort((a, b) => Number(isPlain(b)) - Number(isPlain(a)));

/** An expectation that only head meets must not keep base from showing that it has a hard failure too. */
async function withoutExpectations(hearing: Hearing): Promise<Hearing> {
  const { context, seen } = hearing;
  const workflow = { ...hearing.workflow, waived: true };
  const stoppedBase = seen.base.failures.some((failure) => !isHard(failure) && !failure.blocked);
  const needsPass = stoppedBase && ownHardFailures(seen).length > 0;
  return { ...hearing, workflow, seen: needsPass ? await freshPass(context, workflow) : seen };
}

async function ruleOnExpectation(hearing: Hearing, { conclusion }: Pick<Inquiry, "conclusion">): Promise<Ruling> {
  const { seen, take, change } = hearing;
  const unmet = seen.head.failures.find((failure) => !isHard(failure));
  const last = take.steps.at(-1);
  if (last && unmet?.stepIndex === take.steps.length - 1) {
    if (conclusion?.result !== "broken")
      return open(`The model does not call it broken, but its last expectation fails: ${unmet.actual}`);
    const objection = isAlone(hearing.context.sides) ? undefined : objectionTo(unmet, last, seen.base, change);
    return objection ? open(objection) : propose(hearing, unmet);
  }
  const [first] = seen.head.failures;
  if (unmet || seen.head.steps.length < take.steps.length)
    return open(`From fresh data the steps do not get to their end: ${(unmet ?? first)?.actual}`);
  if (!conclusion) return open("The model did not finish.");
  if (conclusion.result === "cannot tell") return open("The model could not tell from these steps.");
  if (first) return { outcome: "held", detail: `Base fails too: ${shorten(oneLine(first.title), 200)}.` };
  if (conclusion.result === "held") return { outcome: "held" };
  return open("The model calls it broken, but none of its steps fails from fresh data.");
}

async function propose(
  { context, docket, change, workflow, ...facts }: Hearing,
  failure: StepFailure,
): Promise<Ruling> {
  const place = await locate(context, failure, facts.seen);
  const misgiving = misgivingAbout({
    ...facts,
    failure,
    change,
    isReview: isAlone(context.sides),
    traced: place?.method === "stack" ? place : undefined,
  });
  const found = await docket.propose(context, { workflow, failure, misgiving }, facts.seen);
  if ("id" in found) return { outcome: "found", finding: found.id };
  const counts = countsOn(context.sides, found.confirmation.replays);
  const aim = isAlone(context.sides) ? "confirm it" : "pin it on the change";
  return open(found.excuse ?? `It failed once, but replays did not ${aim} (${counts}).`);
}
