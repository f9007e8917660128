import type { Recall } from "../../crds/memory.ts";
import type { Mocks } from "../../crds/mock.ts";
import { emptyReport, type Report } from "../../crds/report.ts";
import type { Reproduction } from "../../crds/reproduction.ts";
import { RunError } from "../../crds/verdict.ts";
import type { AgentsChoice } from "../agents/agents.ts";
import { Recorder } from "../evidence/recorder.ts";
import { type EvidenceSink, redacting } from "../evidence/sink.ts";
import { layerMocks } from "../explorers/workflow.ts";
import { recallLogins } from "../memory/logins/recall.ts";
import { readNotes } from "../memory/notes.ts";
import { hasSetupInReserve } from "../memory/setup.ts";
import { loadTeachings } from "../memory/teachings.ts";
import { type ConfigChoice, loadConfigs } from "../project/configs.ts";
import type { Sources } from "../project/source.ts";
import { resolveBothSides } from "../project/stack.ts";
import { Reach } from "../reach/reach.ts";
import type { Side } from "../side/side.ts";
import type { Feed } from "../telemetry/recording.ts";
import { accountForCalls, describeServices, sidesNotUp } from "./account.ts";
import { isAlone, onEach, rolesOf } from "./alone.ts";
import { surveyWhile } from "./code-survey.ts";
import type { RunEnvironment } from "./context.ts";
import { detectionAdvice, detectionNotes } from "./detection-notes.ts";
import { Docket } from "./docket.ts";
import { endsAtOnce, hasNoChange } from "./early-end.ts";
import { exercise } from "./exercise.ts";
import { judge } from "./judge.ts";
import { weighByProduction } from "./production.ts";
import { withSecondRun } from "./second-run.ts";
import { createSides, timeoutsOf } from "./sides.ts";
import { StageProgress } from "./stage-progress.ts";
import { tryStartup } from "./startup-trial.ts";

export interface Trial extends ConfigChoice {
  /** One commit `alone` makes it a review, whose report is for `asReview`. */
  sources: Sources;
  evidence: EvidenceSink;
  /** In place of the config's. */
  seed?: number;
  /** What earlier commits of the same change broke. */
  earlier?: Reproduction[];
  /** What the team has taught, and what merged changes have left. */
  memory?: Recall;
  /** Telemetry besides the files that the config names. */
  feeds?: Feed[];
  /** Without it, no model is called. */
  agents?: AgentsChoice;
  /** Drives the sides, in place of the workflows and the explorers. */
  drive?: typeof exercise;
  /** Is lent head at the end, if it came up. */
  afterwards?(head: Side, mocks: Mocks): Promise<void>;
}

/** The whole run, the same on a laptop and in a pod. It throws a `RunError` when it cannot get to a verdict. */
export async function runTrial(environment: RunEnvironment, trial: Trial): Promise<Report> {
  const { sources, evidence, seed, earlier = [], feeds = [], memory, afterwards, agents: hired, ...choice } = trial;
  const startedAt = Date.now();
  const commits = { head: sources.head.commit, base: sources.base.commit };
  const configs = await loadConfigs(sources, choice);
  const unchanged = hasNoChange(sources);
  if (unchanged) return unchanged;
  const { specs, notes: ofCompose } = await resolveBothSides(configs, sources, environment.sandbox.abilities);
  const needless = await endsAtOnce({ sources, configs, specs }, ofCompose);
  if (needless) return needless;

  const stages = new StageProgress(environment.progress, rolesOf(sources));
  const {
    sides,
    unbuilt,
    notes: ofSides,
  } = await createSides(environment, { sources, configs, specs }, (role, stage) => stages.enter(role, stage));
  const recorder = new Recorder(redacting(evidence, environment.redactor));
  const reach = await Reach.create(sources, sides);
  const timeouts = timeoutsOf(configs.base);
  const context = { ...environment, sources, configs, sides, recorder, reach, timeouts, memory };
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

  const teachings = await loadTeachings(sources.base, configs.trusted, memory);
  const logins = await recallLogins(context, down);
  const known = { services: specs, production: production.traffic, impact };
  const exercised = await (choice.drive ?? exercise)(logins.context, docket, { down, known, seed, earlier });
  const exploredAt = Date.now();
  const groundwork = {
    specs,
    down,
    startupMs: upAt - startedAt,
    production: production.notes,
    impact,
    teachings,
    askGraph,
    graph: survey.found?.graph,
  };
  // The SDK is slow to load, and most runs name no model.
  const agents = hired && new (await import("../agents/agents.ts")).Agents(logins.context, hired, groundwork);
  const unaided = agents && (await reach.report());
  // The second run has the review, so that it is paid for once.
  const awaitsSetup = !down.head && exercised.runs.length === 0 && hasSetupInReserve(context);
  const remarks = awaitsSetup ? [] : ((await agents?.review(docket)) ?? []);
  const { notes: read, ...dismissedNotes } = await readNotes(teachings, sources, remarks);
  await onEach(sides, (side) => side.stop());
  for (const role of rolesOf(sides)) await recorder.file(`${role}.log`, sides[role].log.toString());

  const { findings } = docket;
  const { runs, differences, unresolved, rechecked, guards } = exercised;
  const calls = accountForCalls(rolesOf(sides).map((role) => sides[role]));
  const notReached = [
    sidesNotUp(down, rolesOf(sides)),
    logins.notReached,
    exercised.notReached,
    calls.notReached,
    docket.notReached,
  ].flat();
  const reached = await reach.report(survey.found);
  // A model's steps count only by running changed code, and not by what they do to the measuring.
  const noChangedCodeRan =
    (unaided ?? reached).noChangedCodeRan && reached.reach.files.every(({ ran }) => ran.length === 0);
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
      noChangedCodeRan,
      isReview: isAlone(sides),
      advice: detectionAdvice(specs.head),
    }),
    findings,
    ...(rechecked.length > 0 && { rechecked }),
    ...(guards && { guards }),
    differences: distinct(differences, ({ kind, base, head }) => [kind, base, head]),
    notes: [
      ...[...configs.notes, ...ofCompose, ...ofSides(), ...detected, ...exercised.notes].map((text) => ({ text })),
      ...survey.notes,
      ...production.notes,
      ...read,
    ],
    ...dismissedNotes,
    impact,
    telemetry: production.telemetry,
    ran: { services: describeServices(specs), workflows: runs, mocks: calls.mocks, downloads: calls.downloads },
    notReached: distinct(notReached, (item) => item),
    reach: { ...reached.reach, diff: isAlone(sides) ? undefined : await recorder.file("change.diff", reached.diff) },
    isolation: environment.sandbox.isolation,
    timings: {
      startup: upAt - startedAt,
      workflows: exercised.workflowsEndedAt - upAt,
      exploring: exploredAt - exercised.workflowsEndedAt,
      total: Date.now() - startedAt,
    },
  };
  const final = await withSecondRun({ trial, context, specs, agents, report }, runTrial);
  const total = Date.now() - startedAt;
  if (!agents || final.agents) return { ...final, timings: { ...final.timings, total } };
  return { ...final, agents: agents.account, timings: { ...final.timings, agents: Date.now() - exploredAt, total } };
}

/** The first of each. Workflows that share a login, say, would each report the same thing. */
function distinct<T>(items: T[], identify: (item: T) => unknown): T[] {
  const keys = items.map((item) => JSON.stringify(identify(item)));
  return items.filter((_, index) => keys.indexOf(keys[index] ?? "") === index);
}
