import type { Config } from "../../crds/config.ts";
import { merge } from "../../crds/config-file.ts";
import type { Mocks } from "../../crds/mock.ts";
import { emptyReport, type Report } from "../../crds/report.ts";
import type { Reproduction } from "../../crds/reproduction.ts";
import { upgrades } from "../../crds/step.ts";
import { RunError } from "../../crds/verdict.ts";
import type { AgentsChoice } from "../agents/agents.ts";
import { Recorder } from "../evidence/recorder.ts";
import { type EvidenceSink, redacting } from "../evidence/sink.ts";
import { Change } from "../explorers/change.ts";
import { declaredWorkflows } from "../explorers/declared.ts";
import type { Ground } from "../explorers/explorer.ts";
import { startPage } from "../explorers/start-page.ts";
import { startupWatch, watchName } from "../explorers/startup-watch.ts";
import type { PlannedWorkflow } from "../explorers/workflow.ts";
import { layerMocks } from "../explorers/workflow.ts";
import { type ConfigChoice, type Configs, loadConfigs } from "../project/configs.ts";
import type { ServiceSpec } from "../project/services.ts";
import type { Sources } from "../project/source.ts";
import { resolveBothSides } from "../project/stack.ts";
import { Reach } from "../reach/reach.ts";
import { decoyFile } from "../side/decoys.ts";
import type { Side } from "../side/side.ts";
import type { Feed } from "../telemetry/recording.ts";
import { accountForCalls, describeServices, notRun, sidesNotUp } from "./account.ts";
import { surveyWhile } from "./code-survey.ts";
import { onBothSides, type RunContext, type RunEnvironment } from "./context.ts";
import { detectionAdvice, detectionNotes } from "./detection-notes.ts";
import { Docket } from "./docket.ts";
import { endsAtOnce, hasNoChange } from "./early-end.ts";
import { explore, explores } from "./explore.ts";
import { judge } from "./judge.ts";
import { weighByProduction } from "./production.ts";
import { recheck } from "./recheck.ts";
import { createSides, timeoutsOf } from "./sides.ts";
import { StageProgress } from "./stage-progress.ts";
import { tryStartup } from "./startup-trial.ts";
import { planUpgrades } from "./upgrade-trial.ts";
import { tryWorkflow, type WorkflowTrial } from "./workflow-trial.ts";
import { together, type Yield } from "./yield.ts";

export interface Trial extends ConfigChoice {
  sources: Sources;
  evidence: EvidenceSink;
  /** In place of the config's. */
  seed?: number;
  /** What earlier commits of the same change broke. */
  earlier?: Reproduction[];
  /** Telemetry besides the files that the config names. */
  feeds?: Feed[];
  /** Without it, no model is called. */
  agents?: AgentsChoice;
  /** Is lent head at the end, if it came up. */
  afterwards?(head: Side, mocks: Mocks): Promise<void>;
}

/** The whole run, the same on a laptop and in a pod. It throws a `RunError` when it cannot get to a verdict. */
export async function runTrial(
  environment: RunEnvironment,
  { sources, evidence, seed, earlier = [], feeds = [], afterwards, agents: hired, ...choice }: Trial,
): Promise<Report> {
  const startedAt = Date.now();
  const commits = { head: sources.head.commit, base: sources.base.commit };
  const configs = await loadConfigs(sources, choice);
  const unchanged = hasNoChange(sources);
  if (unchanged) return unchanged;
  const { specs, notes: ofCompose } = await resolveBothSides(configs, sources, environment.sandbox.abilities);
  const needless = await endsAtOnce({ sources, configs, specs }, ofCompose);
  if (needless) return needless;

  const stages = new StageProgress(environment.progress);
  const {
    sides,
    unbuilt,
    notes: ofSides,
  } = await createSides(environment, { sources, configs, specs }, (role, stage) => stages.enter(role, stage));
  const recorder = new Recorder(redacting(evidence, environment.redactor));
  const reach = await Reach.create(sources, sides);
  const context = { ...environment, sources, configs, sides, recorder, reach, timeouts: timeoutsOf(configs.base) };
  const docket = new Docket(context);
  const [down, { askGraph, ...survey }] = await surveyWhile(tryStartup(context, docket), context, specs);
  if (unbuilt.some((role) => !down[role]) && !down.head) {
    throw new RunError("SandboxLost", "An image failed to build, and then built when it was tried again.");
  }
  stages.finish(down);
  const detected = await detectionNotes(sides.head);
  const upAt = Date.now();
  const { impact, ...production } = await weighByProduction(
    environment,
    { sources, configs, specs },
    feeds,
    survey.found,
  );

  const planned = planWorkflows(configs, specs.head, !down.base && explores(context, "crawler"));
  const workflows = planned.filter(({ steps }) => !down.head && !upgrades(steps));
  const trials = await tryWorkflows(context, workflows, docket, { baseIsUp: !down.base, before: 0 });
  const passedOnBase = workflows.filter((_, index) => trials[index]?.run.base === "passed");
  const upgrading = planned.filter(({ steps }) => upgrades(steps));
  const upgrade = down.head || down.base ? undefined : await planUpgrades(context, upgrading, passedOnBase);
  trials.push(
    ...(await tryWorkflows(context, upgrade?.workflows ?? [], docket, { baseIsUp: true, before: trials.length })),
  );
  const triedAt = Date.now();
  const explored =
    down.head || down.base
      ? together([])
      : await exploreAfter(trials, context, { services: specs, production: production.traffic, impact }, docket, seed);
  const rechecked = down.head ? [] : await recheck(context, earlier, docket, { baseIsUp: !down.base });
  const exploredAt = Date.now();
  const groundwork = { specs, down, startupMs: upAt - startedAt, production: production.notes, impact, askGraph };
  // The SDK is slow to load, and most runs name no model.
  const agents = hired && new (await import("../agents/agents.ts")).Agents(context, hired, groundwork);
  const read = (await agents?.review(docket)) ?? [];
  await onBothSides(async (role) => {
    await sides[role].stop();
    await recorder.file(`${role}.log`, sides[role].log.toString());
  });

  const { findings } = docket;
  const untried = planned.filter((one) => !workflows.includes(one) && !upgrade?.workflows.includes(one)).map(notRun);
  const runs = [...trials.map((trial) => trial.run), ...untried, ...explored.runs];
  const unresolved = trials.flatMap((trial) => trial.unresolved ?? []);
  const calls = accountForCalls([sides.head, sides.base]);
  const differences = [...trials, explored]
    .flatMap((part) => part.differences)
    .sort((a, b) => Number(!a.prominent) - Number(!b.prominent));
  const notReached = [
    sidesNotUp(down),
    ...trials.map((trial) => trial.notReached),
    upgrade?.notReached ?? [],
    explored.notReached,
    calls.notReached,
    docket.notReached,
  ].flat();
  const reached = await reach.report(survey.found);
  if (!down.head) await afterwards?.(sides.head, layerMocks(configs.base.mocks, configs.head.mocks));
  const report: Report = {
    ...emptyReport("NothingBroke", "", commits),
    ...judge({
      findings,
      differences,
      workflows: runs,
      down,
      refusedDownload: down.refusedDownload,
      unresolved,
      noChangedCodeRan: reached.noChangedCodeRan,
      advice: detectionAdvice(specs.head),
    }),
    findings,
    ...(rechecked.length > 0 && { rechecked }),
    differences: distinct(differences, ({ kind, base, head }) => [kind, base, head]),
    notes: [
      ...[...configs.notes, ...ofCompose, ...ofSides(), ...detected, ...explored.notes].map((text) => ({ text })),
      ...survey.notes,
      ...production.notes,
      ...read,
    ],
    impact,
    telemetry: production.telemetry,
    ran: { services: describeServices(specs), workflows: runs, mocks: calls.mocks, downloads: calls.downloads },
    notReached: distinct(notReached, (item) => item),
    reach: { ...reached.reach, diff: await recorder.file("change.diff", reached.diff) },
    isolation: environment.sandbox.isolation,
    timings: {
      startup: upAt - startedAt,
      workflows: triedAt - upAt,
      exploring: exploredAt - triedAt,
      total: Date.now() - startedAt,
    },
  };
  if (!agents) return report;
  const rescued = await agents.rescue(report, (elsewhere, config) =>
    runTrial(elsewhere, { sources, evidence, seed, feeds, overlay: merge(choice.overlay, config) as Config }),
  );
  const timings = { ...(rescued ?? report).timings, agents: Date.now() - exploredAt, total: Date.now() - startedAt };
  return { ...(rescued ?? report), agents: agents.account, timings };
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
  { baseIsUp, before }: { baseIsUp: boolean; before: number },
): Promise<WorkflowTrial[]> {
  const trials: WorkflowTrial[] = [];
  for (const workflow of workflows) {
    const number = before + trials.length + 1;
    context.progress({
      state: "doing",
      message: `Workflow ${number} of ${before + workflows.length}: ${workflow.name}`,
    });
    const trial = await tryWorkflow(context, workflow, { number, baseIsUp, docket });
    context.progress({ state: trial.run.head === "passed" ? "done" : "failed", message: workflow.name });
    trials.push(trial);
  }
  return trials;
}

async function exploreAfter(
  trials: WorkflowTrial[],
  context: RunContext,
  known: Pick<Ground, "services" | "production" | "impact">,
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

/** The first of each. Workflows that share a login, say, would each report the same thing. */
function distinct<T>(items: T[], identify: (item: T) => unknown): T[] {
  const keys = items.map((item) => JSON.stringify(identify(item)));
  return items.filter((_, index) => keys.indexOf(keys[index] ?? "") === index);
}
