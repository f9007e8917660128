import { isOnBase } from "../../confirm/attempt.ts";
import { type Errand, faultsOf } from "../../explorers/faults.ts";
import { passesOnFault } from "../../tour/leads.ts";
import { isAlone } from "../alone.ts";
import { budgetOf, type RunContext } from "../context.ts";
import type { Docket } from "../findings/docket.ts";
import { prominentDifference } from "./prominent.ts";
import { freshPass, type Reproduced } from "./reproduce.ts";
import { together, type Yield } from "./yield.ts";

const errandsPerHost = 2;

/** A failure of head in a step that base got through. */
const copedWith = ({ head, base }: Reproduced["seen"]) =>
  head.failures.find((one) => !base.blocked && !isOnBase(base, one) && base.steps[one.stepIndex]?.failed === false);

/** Lets outside services fail, and reports only where base coped and head does not. With no base, only a crash counts. */
export async function tryFaults(context: RunContext, errands: Errand[], docket: Docket, ms: number): Promise<Yield> {
  const result = together([]);
  const hasTimeLeft = budgetOf(ms);
  const byHost = [...new Set(errands.map(({ host }) => host))].flatMap((host) =>
    errands.filter((errand) => errand.host === host).slice(0, errandsPerHost),
  );
  let steps = 0;
  let hasFailed = false;
  for (const errand of byHost) {
    for (const workflow of faultsOf(errand)) {
      if (!hasTimeLeft()) {
        result.notReached.push({
          kind: "budget",
          subject: `faults of ${errand.host}`,
          detail: "the time for exploring ran out",
        });
        break;
      }
      context.progress({ state: "doing", message: `Exploring: ${workflow.name}` });
      const seen = await freshPass(context, workflow);
      steps += seen.head.steps.length;
      const failure = isAlone(context.sides)
        ? seen.head.failures.find(({ kind }) => kind === "crash")
        : copedWith(seen);
      const observation = failure && seen.head.steps[failure.stepIndex]?.observation;
      if (!failure || !observation) continue;
      const intent = passesOnFault(observation, failure, errand.host);
      if (intent) result.differences.push(...(await prominentDifference(context, { workflow, seen, failure }, intent)));
      else hasFailed = (await docket.settle(workflow, failure, seen)).blocking || hasFailed;
      break;
    }
  }
  const outcomes = { head: hasFailed ? "failed" : "passed", base: "passed" } as const;
  const name = "let outside services fail";
  if (steps > 0) result.runs.push({ name, origin: "explorer", waived: false, steps, ...outcomes, evidence: [] });
  return result;
}
