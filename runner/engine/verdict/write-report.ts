import { emptyReport, type NotReached, type Report } from "../../../crds/report.ts";
import { distinct } from "../../../lib/lists.ts";
import type { readNotes } from "../../memory/notes.ts";
import type { Reach } from "../../reach/reach.ts";
import { isAlone, rolesOf } from "../alone.ts";
import { identityOf } from "../exercise/compare.ts";
import type { Exercised } from "../exercise/exercise.ts";
import type { Weighing } from "../production.ts";
import { detectionAdvice } from "../start/detection-notes.ts";
import type { Started } from "../start/start-up.ts";
import { accountForCalls, describeServices, sidesNotUp } from "./account.ts";
import { judge } from "./judge.ts";

/** What the parts of a run gave, besides the findings in the docket. */
interface Results {
  exercised: Exercised;
  production: Weighing;
  read: Awaited<ReturnType<typeof readNotes>>;
  /** What had run before a model took any step. */
  unaided?: Awaited<ReturnType<Reach["report"]>>;
  ofCompose: string[];
  lostLogins: NotReached[];
}

/** Files the logs and the diff, and gives the verdict with all that it rests on. The sides have stopped. */
export async function writeReport(started: Started, results: Results): Promise<Report> {
  const { context, specs, docket, down, survey } = started;
  const { sources, configs, sides, recorder, reach, sandbox } = context;
  const { exercised, production, read, unaided } = results;
  const { runs, differences, unresolved, rechecked, guards } = exercised;
  const { findings } = docket;
  const [roles, isReview] = [rolesOf(sides), isAlone(sides)];

  for (const role of roles) await recorder.file(`${role}.log`, sides[role].log.toString());
  const calls = accountForCalls(roles.map((role) => sides[role]));
  const reached = await reach.report(survey.found);
  // A model's steps count only by running changed code, and not by what they do to the measuring.
  const noChangedCodeRan =
    (unaided ?? reached).noChangedCodeRan && reached.reach.files.every(({ ran }) => ran.length === 0);
  const facts = { findings, differences, workflows: runs, down, unresolved, noChangedCodeRan, isReview };
  const texts = [...configs.notes, ...results.ofCompose, ...started.notes, ...exercised.notes];
  const notReached = [
    ...sidesNotUp(down, roles),
    ...results.lostLogins,
    ...exercised.notReached,
    ...calls.notReached,
    ...docket.notReached,
  ];
  return {
    ...emptyReport("NothingBroke", "", { head: sources.head.commit, base: sources.base.commit }),
    ...judge({ ...facts, refusedDownload: down.refusedDownload, advice: detectionAdvice(specs.head) }),
    findings,
    ...(rechecked.length > 0 && { rechecked }),
    ...(guards && { guards }),
    differences: distinct(differences, identityOf),
    ...read,
    notes: [...texts.map((text) => ({ text })), ...survey.notes, ...production.notes, ...read.notes],
    impact: production.impact,
    telemetry: production.telemetry,
    ran: { services: describeServices(specs), workflows: runs, mocks: calls.mocks, downloads: calls.downloads },
    notReached: distinct(notReached),
    reach: { ...reached.reach, diff: isReview ? undefined : await recorder.file("change.diff", reached.diff) },
    isolation: sandbox.isolation,
  };
}
