import { isBrowserStep } from "../../../crds/step.ts";
import { RunError } from "../../../crds/verdict.ts";
import { Recorder } from "../../evidence/recorder.ts";
import { redacting } from "../../evidence/sink.ts";
import { declaredWorkflows } from "../../explorers/declared.ts";
import { Reach } from "../../reach/reach.ts";
import { rolesOf } from "../alone.ts";
import { explores, type RunContext, type RunEnvironment } from "../context.ts";
import { Docket } from "../findings/docket.ts";
import type { Trial } from "../trial.ts";
import { type CodeSurvey, surveyWhile } from "./code-survey.ts";
import { detectionNotes } from "./detection-notes.ts";
import { createSides, type Project, timeoutsOf } from "./sides.ts";
import { StageProgress } from "./stage-progress.ts";
import { type Down, tryStartup } from "./startup-trial.ts";

/** A run whose sides have come up, or have failed to. */
export interface Started {
  context: RunContext;
  specs: Project["specs"];
  docket: Docket;
  down: Down;
  survey: CodeSurvey;
  notes: string[];
}

/** Builds and starts both sides. The code graph and the browser get ready meanwhile. */
export async function startUp(environment: RunEnvironment, project: Project, trial: Trial): Promise<Started> {
  const { sources, configs, specs } = project;
  const stages = new StageProgress(environment.progress, rolesOf(sources));
  const { sides, unbuilt, notes } = await createSides(environment, project, (role, stage) => stages.enter(role, stage));
  const context: RunContext = {
    ...environment,
    sources,
    configs,
    sides,
    timeouts: timeoutsOf(configs.base),
    recorder: new Recorder(redacting(trial.evidence, environment.redactor)),
    reach: await Reach.create(sources, sides),
    memory: trial.memory,
  };
  // If it does not start, the first step that needs it says so.
  if (willBrowse(context)) context.sandbox.browser().catch(() => {});

  const docket = new Docket(context);
  const [down, survey] = await surveyWhile(tryStartup(context, docket), context, specs);
  if (unbuilt.some((role) => !down[role]) && !down.head) {
    throw new RunError("SandboxLost", "An image failed to build, and then built when it was tried again.");
  }
  stages.finish(down);
  return { context, specs, docket, down, survey, notes: [...notes(), ...(await detectionNotes(sides.head))] };
}

const willBrowse = (context: RunContext) =>
  (explores(context, "crawler") && context.sides.head.service()?.spec.listens) ||
  declaredWorkflows(context.configs).some(({ steps }) => steps.some(isBrowserStep));
