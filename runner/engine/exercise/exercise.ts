import type { Report } from "../../../crds/report.ts";
import type { Reproduction } from "../../../crds/reproduction.ts";
import { upgrades } from "../../../crds/step.ts";
import { Change } from "../../explorers/change.ts";
import { declaredWorkflows } from "../../explorers/declared.ts";
import type { Ground } from "../../explorers/explorer.ts";
import { startPage } from "../../explorers/start-page.ts";
import { startupWatch, watchName } from "../../explorers/startup-watch.ts";
import type { PlannedWorkflow } from "../../explorers/workflow.ts";
import { tryGuards } from "../../memory/guards/guards.ts";
import type { Configs } from "../../project/configs.ts";
import type { ServiceSpec } from "../../project/services.ts";
import { decoyFile } from "../../side/decoys.ts";
import { explores, type RunContext } from "../context.ts";
import type { Docket } from "../findings/docket.ts";
import type { Down } from "../start/startup-trial.ts";
import { notRun } from "../verdict/account.ts";
import { explore } from "./explore.ts";
import { recheck } from "./recheck.ts";
import { planUpgrades } from "./upgrade-trial.ts";
import { type PassesAhead, watchDuringWorkflow } from "./watch.ts";
import { tryWorkflow, type WorkflowTrial } from "./workflow-trial.ts";
import { together, type Yield } from "./yield.ts";

interface Plan {
  down: Down;
  /** What steers the explorers. */
  known: Pick<Ground, "services" | "production" | "impact">;
  seed?: number;
  /** What earlier commits of the same change broke. */
  earlier: Reproduction[];
}

export interface Exercised extends Pick<Yield, "runs" | "differences" | "notReached" | "notes"> {
  unresolved: string[];
  rechecked: NonNullable<Report["rechecked"]>;
  guards?: Report["guards"];
  workflowsEndedAt: number;
}

/** All that drives the sides without a model: workflows, upgrades, explorers, earlier findings and guards. */
export async function exercise(context: RunContext, docket: Docket, plan: Plan): Promise<Exercised> {
  const { down, known, seed, earlier } = plan;
  const bothAreUp = !down.head && !down.base;
  const planned = planWorkflows(context.configs, known.services.head, !down.base && explores(context, "crawler"));
  const workflows = planned.filter(({ steps }) => !down.head && !upgrades(steps));
  const ahead = bothAreUp ? await watchDuringWorkflow(context, workflows) : undefined;
  const trials = await tryWorkflows(context, workflows, docket, { baseIsUp: !down.base, before: [], ahead });
  const passedOnBase = workflows.filter((_, index) => trials[index]?.run.base === "passed");
  const upgrading = planned.filter(({ steps }) => upgrades(steps));
  const upgrade = bothAreUp ? await planUpgrades(context, upgrading, passedOnBase) : undefined;
  trials.push(...(await tryWorkflows(context, upgrade?.workflows ?? [], docket, { baseIsUp: true, before: trials })));
  const workflowsEndedAt = Date.now();
  const explored = bothAreUp ? await exploreAfter(trials, context, known, docket, seed) : together([]);
  const rechecked = down.head ? [] : await recheck(context, earlier, docket, { baseIsUp: !down.base });
  // Last, since one cause is one finding and some guards cannot block.
  const guards = await tryGuards(context, docket, { down, impact: known.impact });

  const untried = planned.filter((one) => !workflows.includes(one) && !upgrade?.workflows.includes(one)).map(notRun);
  return {
    runs: [...trials.map((trial) => trial.run), ...untried, ...explored.runs],
    differences: [...trials, explored]
      .flatMap((part) => part.differences)
      .sort((a, b) => Number(!a.prominent) - Number(!b.prominent)),
    notReached: [...trials, upgrade, explored].flatMap((part) => part?.notReached ?? []),
    notes: explored.notes,
    unresolved: trials.flatMap((trial) => trial.unresolved ?? []),
    rechecked,
    guards,
    workflowsEndedAt,
  };
}

/** The watch comes first, so that a fault which comes with time is known before it strikes a workflow at random. */
function planWorkflows(configs: Configs, services: ServiceSpec[], willCrawl: boolean): PlannedWorkflow[] {
  const declared = declaredWorkflows(configs);
  const hasOwn = declared.some(({ waived }) => !waived);
  return [
    ...startupWatch(configs, services),
    ...declared,
    ...(hasOwn || willCrawl ? [] : startPage(configs, services)),
  ];
}

async function tryWorkflows(
  context: RunContext,
  workflows: PlannedWorkflow[],
  docket: Docket,
  { baseIsUp, before, ahead }: { baseIsUp: boolean; before: WorkflowTrial[]; ahead?: PassesAhead },
): Promise<WorkflowTrial[]> {
  const trials: WorkflowTrial[] = [];
  for (const workflow of workflows) {
    const number = before.length + trials.length + 1;
    context.progress({
      state: "doing",
      message: `Workflow ${number} of ${before.length + workflows.length}: ${workflow.name}`,
    });
    const differences = [...before, ...trials].flatMap((trial) => trial.differences);
    const state = { number, baseIsUp, docket, differences, ahead: ahead?.get(workflow) };
    const trial = await tryWorkflow(context, workflow, state);
    context.progress({ state: trial.run.head === "passed" ? "done" : "failed", message: workflow.name });
    trials.push(trial);
  }
  return trials;
}

async function exploreAfter(
  trials: WorkflowTrial[],
  context: RunContext,
  known: Plan["known"],
  docket: Docket,
  seed = context.configs.base.explore?.seed ?? 1,
): Promise<Yield> {
  const { sources, configs, sides, timeouts } = context;
  if (timeouts.exploreMs === 0) return together([]);
  if (docket.findings.some(({ blocking, workflow }) => blocking && workflow === watchName)) {
    return together([
      { notReached: [{ kind: "side", subject: "exploring", detail: "head fails as soon as it has started" }] },
    ]);
  }
  const ground = {
    sources,
    ...known,
    change: await Change.between(sources),
    users: { ...configs.base.users, ...configs.head.users },
    decoys: sides.head.decoys.filter((name) => name !== decoyFile),
    decoyFile,
  };
  return explore(context, ground, docket, { errands: trials.flatMap((trial) => trial.errands), seed });
}
