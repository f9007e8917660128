import type { Report } from "../../../crds/report.ts";
import { failureIn, type StepFailure } from "../../confirm/attempt.ts";
import { alone, isAlone } from "../../engine/alone.ts";
import type { RunContext, RunEnvironment } from "../../engine/context.ts";
import { freshPass } from "../../engine/exercise/reproduce.ts";
import type { Docket } from "../../engine/findings/docket.ts";
import { examine } from "../../engine/findings/examine.ts";
import type { Discovery } from "../../engine/passes/discovery.ts";
import { runTrial } from "../../engine/run.ts";
import type { Trial } from "../../engine/trial.ts";
import { asReview } from "../../engine/verdict/review-report.ts";
import { Change } from "../../explorers/change.ts";
import type { ServiceSpec } from "../../project/services.ts";
import { isNewGround } from "./misgivings.ts";
import { hasModelCode } from "./model-code.ts";
import { judge, open, type Ruling } from "./prove.ts";
import { isHard, type Take, workflowOf } from "./take.ts";

/**
 * Proves steps that a model recorded outside any run, on new sides, or on head alone where nothing has changed. Only
 * the report's findings count: its verdict is of a run that tried nothing else.
 */
export async function proveTake(
  environment: RunEnvironment,
  trial: Pick<Trial, "sources" | "evidence">,
  take: Take,
  name: string,
): Promise<Ruling & { report: Report }> {
  const { head, base } = trial.sources;
  const sources = head.tree === base.tree ? alone(head) : trial.sources;
  let ruling: Ruling | undefined;
  const report = await runTrial(environment, {
    ...trial,
    sources,
    async drive(context, docket, { down, known }) {
      if (down.head || down.base) ruling = open(`${down.head ? "Head" : "Base"} does not come up.`);
      else ruling = await replayAndJudge(context, docket, known.services.head, take, name);
      return {
        runs: [],
        differences: [],
        notReached: [],
        notes: [],
        unresolved: [],
        rechecked: [],
        workflowsEndedAt: Date.now(),
      };
    },
  });
  return { ...(ruling ?? open(report.summary)), report: isAlone(sources) ? asReview(report) : report };
}

async function replayAndJudge(
  context: RunContext,
  docket: Docket,
  specs: ServiceSpec[],
  take: Take,
  name: string,
): Promise<Ruling> {
  context.progress({ state: "doing", message: "Replaying the steps on head and base" });
  const court = { context, docket, hasCode: hasModelCode(take, specs), change: await Change.between(context.sources) };
  const workflow = workflowOf(take, context.configs, name);
  const seen = await freshPass(context, workflow);
  const result = seen.head.failures.length > 0 ? "broken" : "held";
  const ruling = await judge({ ...court, take, workflow, seen }, { conclusion: { result } });

  const old = ruling.finding ? undefined : oldFailure(seen);
  if (!old) return ruling;
  const found = await examine(context, workflow, old, seen);
  const { attribution } = found.confirmation;
  if (attribution !== "preexisting" && attribution !== "fixed") return ruling;
  return { outcome: "found", finding: (await docket.add(found)).id };
}

/**
 * A failure that base has too, or alone. A review ignores those, but an agent that is to mend one needs its counts and
 * reproduction.
 */
function oldFailure({ head, base }: Required<Discovery>): StepFailure | undefined {
  const last = (head.failures.at(-1) ?? base.failures.at(-1))?.stepIndex ?? -1;
  const isTelling = (failure: StepFailure) =>
    head.failures.length === 0 || (failureIn(head, failure) && !isNewGround(base, failure));
  const failures = base.failures.filter((one) => one.stepIndex === last && last >= 0 && !one.blocked && isTelling(one));
  return failures.find(isHard) ?? failures[0];
}
