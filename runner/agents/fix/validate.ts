import type { SideRole } from "../../../crds/report.ts";
import type { Reproduction } from "../../../crds/reproduction.ts";
import { fixSide } from "../../../crds/run-api.ts";
import { upgrades } from "../../../crds/step.ts";
import { plural } from "../../../lib/text.ts";
import { type Failure, idOf } from "../../checks/failure.ts";
import { startupFailure } from "../../checks/startup.ts";
import { type Attempt, failureIn } from "../../confirm/attempt.ts";
import type { RunContext } from "../../engine/context.ts";
import { firstPass } from "../../engine/passes/pacing.ts";
import { attemptOn } from "../../engine/passes/replays.ts";
import { replayPasses } from "../../engine/replay.ts";
import { bringUp } from "../../engine/start/bring-up.ts";
import type { Down } from "../../engine/start/startup-trial.ts";
import { declaredWorkflows } from "../../explorers/declared.ts";
import type { PlannedWorkflow } from "../../explorers/workflow.ts";
import type { Source } from "../../project/source.ts";
import { Reach } from "../../reach/reach.ts";
import { runPass, workflowOf } from "../../suites/pass.ts";
import { findSuites } from "../../suites/suite.ts";
import { Annex } from "../annex.ts";
import type { Crew } from "../crew.ts";
import type { Budget } from "../model/budget.ts";
import { mocksWith } from "../review/take.ts";
import { placeTwin } from "../twins.ts";

/** Why a patch is not offered. */
export class Rejection extends Error {
  readonly log: string | undefined;

  constructor(where: string, failure?: Pick<Failure, "actual" | "log">) {
    super(failure ? `${where}: ${failure.actual}` : where);
    this.log = failure?.log;
  }
}

interface Bench {
  /** Its head is the patched side. */
  patched: RunContext;
  original: RunContext;
  /** Gives up on a pass of the patched side when the time is up. A patch can make it endless. */
  inTime: Budget["within"];
  /** What the patch must be no worse than: head, or base when head does not start. */
  control: SideRole;
  baseIsUp: boolean;
  reproduction: Reproduction;
}

/** Builds a patch on a side of its own. Gives what ran there, or throws a `Rejection`. */
export function validate(crew: Crew, source: Source, reproduction: Reproduction, down: Down): Promise<string[]> {
  const { budget } = crew;
  const original = { ...crew.context, signal: budget.signal };
  return Annex.during(original.sandbox, async (annex) => {
    const side = await budget.within(placeTwin(crew, annex, { role: "head", name: fixSide, source }));
    const reach = await Reach.create({ head: source, base: source }, { head: side, base: side });
    const { failure } = await budget.within(bringUp(side));
    if (failure) throw new Rejection("With it, the app does not come up", startupFailure(failure));
    const patched = { ...original, sides: { ...original.sides, head: side }, reach };
    const bench: Bench = {
      patched,
      original,
      inTime: (pass) => budget.within(pass),
      control: down.head ? "base" : "head",
      baseIsUp: !down.base,
      reproduction,
    };
    return [await tryReproduction(bench), ...(await tryDeclared(bench)), ...(await tryTests(bench))];
  });
}

async function tryReproduction({ patched, inTime, reproduction }: Bench): Promise<string> {
  const { workflow, mocks = {}, waived = false } = reproduction;
  if (!workflow) return "the build and the start";
  const planned = { ...workflow, origin: "head" as const, mocks: mocksWith(patched.configs, mocks), waived };
  const { result, failure, obstacle } = await inTime(replayPasses(patched, reproduction, planned));
  if (result === "passed") return "the reproduction";
  const what = result === "failed" ? "still fails" : "does not get to its end";
  throw new Rejection(`With it, the reproduction ${what}`, obstacle ? { actual: obstacle } : failure);
}

async function tryDeclared(bench: Bench): Promise<string[]> {
  const { patched, original, control, inTime, baseIsUp } = bench;
  const workflows = declaredWorkflows(patched.configs).filter(({ steps }) => baseIsUp || !upgrades(steps));
  const options = { ...firstPass(patched.timeouts.stepMs), record: "nothing" as const };
  const failing: PlannedWorkflow[] = [];
  for (const workflow of workflows) {
    const result = await inTime(attemptOn(patched, "head", workflow, options));
    if (result.failures.length === 0) continue;
    refuseWorse(
      bench,
      `the workflow "${workflow.name}"`,
      result,
      await attemptOn(original, control, workflow, options),
    );
    failing.push(workflow);
  }
  const but = failing.length > 0 ? `, of which ${failing.length} still fail in the same way as on ${control}` : "";
  return workflows.length > 0 ? [`${plural(workflows.length, "declared workflow")}${but}`] : [];
}

async function tryTests(bench: Bench): Promise<string[]> {
  const { patched, original, control, inTime } = bench;
  if (patched.configs.base.explore?.skip?.includes("tests")) return [];
  const checked: string[] = [];
  for (const suite of (await findSuites(original)).filter(({ kind }) => kind === "test")) {
    const name = suite.name.replace(/^run /, "");
    const workflow = workflowOf(patched, suite, suite.steps.head);
    const pass = await inTime(runPass(patched, "head", workflow));
    if (pass.outcome === "passed") {
      checked.push(name);
      continue;
    }
    const before = await runPass(original, control, workflow);
    refuseWorse(bench, name, pass.attempt, before.attempt);
    if (before.outcome !== pass.outcome) throw new Rejection(`With it, ${name} do not pass`);
    checked.push(`${name}, which still fail in the same way as on ${control}`);
  }
  return checked;
}

/** A change may have several faults, and a patch answers for one. It must leave none of its own, and add none. */
function refuseWorse({ reproduction }: Bench, what: string, result: Attempt, before: Attempt): void {
  const worse = result.failures.find(
    (failure) => idOf(failure) === reproduction.finding.signature || !failureIn(before, failure),
  );
  if (worse)
    throw new Rejection(`With it, there is a failure in ${what}`, {
      ...worse,
      actual: `${worse.title}. ${worse.actual}`,
    });
}
