import type { Report } from "../../crds/report.ts";
import type { Agents } from "../agents/agents.ts";
import { mocksOfBoth } from "../explorers/workflow.ts";
import { recallLogins } from "../memory/logins/recall.ts";
import { readNotes } from "../memory/notes.ts";
import { hasSetupInReserve } from "../memory/setup.ts";
import { loadTeachings } from "../memory/teachings.ts";
import { loadConfigs } from "../project/configs.ts";
import { resolveBothSides } from "../project/stack.ts";
import { onEach } from "./alone.ts";
import type { RunEnvironment } from "./context.ts";
import { type Exercised, exercise } from "./exercise/exercise.ts";
import { weighByProduction } from "./production.ts";
import { withSecondRun } from "./second-run.ts";
import { endsAtOnce, hasNoChange } from "./start/early-end.ts";
import { type Started, startUp } from "./start/start-up.ts";
import type { Trial } from "./trial.ts";
import { writeReport } from "./verdict/write-report.ts";

/** The whole run, the same on a laptop and in a pod. It throws a `RunError` when it cannot get to a verdict. */
export async function runTrial(environment: RunEnvironment, trial: Trial): Promise<Report> {
  const startedAt = Date.now();
  const { sources, seed, earlier = [], feeds = [], drive = exercise } = trial;

  // What is there to try?
  const configs = await loadConfigs(sources, trial);
  const unchanged = hasNoChange(sources);
  if (unchanged) return unchanged;
  const { specs, notes: ofCompose } = await resolveBothSides(configs, sources, environment.sandbox.abilities);
  const project = { sources, configs, specs };
  const needless = await endsAtOnce(project, ofCompose);
  if (needless) return needless;

  const started = await startUp(environment, project, trial);
  const { docket, down, survey } = started;
  const upAt = Date.now();

  // What production and the team have to say of it.
  const production = await weighByProduction(environment, project, feeds, survey.found);
  const teachings = await loadTeachings(sources.base, configs.trusted, trial.memory);
  const { context, notReached: lostLogins } = await recallLogins(started.context, down);

  const known = { services: specs, production: production.traffic, impact: production.impact };
  const exercised = await drive(context, docket, { down, known, seed, earlier });
  const exploredAt = Date.now();

  // A model comes last. Its SDK is slow to load, and most runs name none.
  const learnt = { ...known, production: production.notes, teachings, askGraph: survey.askGraph };
  const groundwork = { ...learnt, specs, down, graph: survey.found?.graph, startupMs: upAt - startedAt };
  const agents = trial.agents && new (await import("../agents/agents.ts")).Agents(context, trial.agents, groundwork);
  const unaided = agents && (await context.reach.report());
  const read = await readNotes(teachings, sources, await remarksOf(agents, started, exercised));

  await onEach(context.sides, (side) => side.stop());
  const written = await writeReport(started, { exercised, production, read, unaided, ofCompose, lostLogins });
  if (!down.head) await trial.afterwards?.(context.sides.head, mocksOfBoth(configs));
  const timings = {
    startup: upAt - startedAt,
    workflows: exercised.workflowsEndedAt - upAt,
    exploring: exploredAt - exercised.workflowsEndedAt,
  };

  const report = await withSecondRun({ trial, started, agents, report: { ...written, timings } }, runTrial);
  const total = Date.now() - startedAt;
  if (!agents || report.agents) return { ...report, timings: { ...report.timings, total } };
  return { ...report, agents: agents.account, timings: { ...report.timings, agents: Date.now() - exploredAt, total } };
}

async function remarksOf(agents: Agents | undefined, { context, docket, down }: Started, { runs }: Exercised) {
  // The second run has the review, so that it is paid for once.
  const awaitsSetup = !down.head && runs.length === 0 && hasSetupInReserve(context);
  return agents && !awaitsSetup ? agents.review(docket) : [];
}
