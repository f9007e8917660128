import type { Investigation } from "../../../crds/report.ts";
import { withLiteralsEscaped } from "../../../crds/variables.ts";
import { oneLine, shorten } from "../../../lib/text.ts";
import { type Attempt, isOnBase, type StepFailure } from "../../confirm/attempt.ts";
import type { RunContext } from "../../engine/context.ts";
import { locate } from "../../engine/discovery.ts";
import type { Docket } from "../../engine/docket.ts";
import { freshPass } from "../../engine/reproduce.ts";
import type { Change } from "../../explorers/change.ts";
import type { PlannedWorkflow } from "../../explorers/workflow.ts";
import type { Inquiry } from "./investigate.ts";
import { isNewGround, misgivingAbout, objectionTo } from "./misgivings.ts";
import { isHard, type Take, workflowOf } from "./take.ts";

export interface Court {
  /** Its sides are copies when the take has a model's code. */
  context: RunContext;
  hasCode: boolean;
  docket: Docket;
  change: Change;
}

type Ruling = Pick<Investigation, "outcome" | "finding" | "detail">;
export type Proof = Omit<Investigation, "suspicion" | "location">;

interface Hearing extends Court {
  take: Take;
  workflow: PlannedWorkflow;
  seen: Record<"head" | "base", Attempt>;
}

export const open = (detail: string): Ruling => ({ outcome: "open", detail: shorten(oneLine(detail), 500) });

/** What a take is, before any replay. */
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
  const hearing = { ...court, take, workflow, seen };
  const hard = await ruleOnHardFailure(hearing);
  const ruling = hard ?? (await ruleOnExpectation(hearing, inquiry));
  return { ...accountOf(take), ...ruling, evidence };
}

const ownHardFailure = ({ head, base }: Hearing["seen"]) =>
  head.failures.find((failure) => isHard(failure) && failure.stepIndex >= 0 && !isOnBase(base, failure));

async function ruleOnHardFailure(hearing: Hearing): Promise<Ruling | undefined> {
  if (!ownHardFailure(hearing.seen)) return undefined;
  // An expectation that only head meets must not keep base from showing that it fails too.
  const workflow = { ...hearing.workflow, waived: true };
  const stoppedBase = hearing.seen.base.failures.some((failure) => !isHard(failure) && !failure.blocked);
  const seen = stoppedBase ? await freshPass(hearing.context, workflow) : hearing.seen;
  const failure = ownHardFailure(seen);
  if (!failure) return undefined;
  return propose(
    { ...hearing, seen, workflow: { ...workflow, baseMayBeBlocked: isNewGround(seen.base, failure) } },
    failure,
  );
}

async function ruleOnExpectation(hearing: Hearing, { conclusion }: Inquiry): Promise<Ruling> {
  const { seen, take, change } = hearing;
  const unmet = seen.head.failures.find((failure) => !isHard(failure));
  const last = take.steps.at(-1);
  if (unmet && last && conclusion?.result === "broken" && unmet.stepIndex === take.steps.length - 1) {
    const objection = objectionTo(unmet, last, seen.base, change);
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
  const added = change.files.find(({ path }) => path === place?.file)?.added ?? [];
  const isOnAddedLine = place?.method === "stack" && added.some(({ number }) => number === place.line);
  const misgiving = misgivingAbout({ ...facts, failure, isOnAddedLine });
  const found = await docket.propose(context, { workflow, failure, misgiving }, facts.seen);
  if ("id" in found) return { outcome: "found", finding: found.id };
  const { head, base } = found.confirmation.replays;
  const counts = `head ${head.failed}/${head.total}, base ${base.failed}/${base.total}`;
  return open(found.excuse ?? `It failed once, but replays did not pin it on the change (${counts}).`);
}
