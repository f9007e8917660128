import type { ExplorerName } from "../../../crds/config.ts";
import type { Mocks } from "../../../crds/mock.ts";
import type { WorkflowRun } from "../../../crds/report.ts";
import { RunError } from "../../../crds/verdict.ts";
import { distinct } from "../../../lib/lists.ts";
import { messageOf, oneLine, plural, shorten } from "../../../lib/text.ts";
import type { Ground } from "../../explorers/explorer.ts";
import type { Errand } from "../../explorers/faults.ts";
import { type Guide, guides } from "../../explorers/guides.ts";
import { Random } from "../../explorers/random.ts";
import { mocksOfBoth } from "../../explorers/workflow.ts";
import type { History } from "../../tour/history.ts";
import { LockStepTour, TourOver } from "../../tour/tour.ts";
import { alone, isAlone } from "../alone.ts";
import { budgetOf, explores, type RunContext } from "../context.ts";
import type { Docket } from "../findings/docket.ts";
import { sessionOptions } from "../passes/replays.ts";
import { tryFaults } from "./fault-trial.ts";
import { LeadFollower } from "./follow-leads.ts";
import { stepsOf } from "./reproduce.ts";
import { trySuites } from "./suite-trial.ts";
import { compareTour } from "./tour-differences.ts";
import { together, type Yield } from "./yield.ts";

const faultsWeight = 1;

/** Tries what no workflow declares. `errands` are the declared workflows that call outside hosts. */
export async function explore(
  context: RunContext,
  ground: Omit<Ground, "random">,
  docket: Docket,
  { errands, seed }: { errands: Errand[]; seed: number },
): Promise<Yield> {
  const { configs, timeouts } = context;
  const mocks = mocksOfBoth(configs);
  const randomFor = (name: ExplorerName) => new Random(`${seed} ${name}`);
  const chosen = guides.filter(({ name, applies }) => explores(context, name) && applies(ground));
  const tour = createTour(context, mocks);
  const follower = new LeadFollower(context, tour, docket, mocks);
  const deadline = Date.now() + timeouts.exploreMs;
  const timeLeft = () => deadline + tour.pausedMs - Date.now();
  try {
    for (const [index, guide] of chosen.entries()) {
      const weights = chosen.slice(index).reduce((sum, { weight }) => sum + weight, faultsWeight);
      tour.handTo(guide.name, (timeLeft() * guide.weight) / weights);
      tour.interlude = () => (guide.keepsData ? undefined : follower.urgentWork());
      await follow(guide, tour, { ...ground, random: randomFor(guide.name) });
    }
  } catch (error) {
    if (!(error instanceof TourOver)) throw error;
    tour.missed("side", "exploring", `it ended early, since ${error.message}`);
  } finally {
    await tour.close();
  }
  const msLeft = timeLeft();

  const followed = await follower.followAll();
  const runs = chosen.flatMap((guide) => runOf(guide, tour.history, followed.failed.has(guide.name)));
  for (const { name, head, steps } of runs)
    context.progress({ state: head === "passed" ? "done" : "failed", message: `${name} (${plural(steps, "step")})` });
  const isSound = () => !docket.findings.some(({ blocking }) => blocking);
  const allErrands = [...errands, ...errandsOf(tour.history, mocks)];
  return together([
    { runs, notReached: tour.notReached },
    followed,
    isSound() && !isAlone(context.sides) ? await compareTour(context, tour.history, mocks) : {},
    explores(context, "faults") ? await tryFaults(context, allErrands, docket, msLeft) : {},
    explores(context, "tests") ? await trySuites(context, { ...ground, random: randomFor("tests") }, docket) : {},
  ]);
}

/** An explorer reads whatever a branch holds. One that trips over it must not cost the run what the others found. */
async function follow({ explore, activity }: Guide, tour: LockStepTour, ground: Ground): Promise<void> {
  try {
    await explore(tour, ground);
  } catch (error) {
    if (error instanceof RunError || error instanceof TourOver) throw error;
    tour.missed("workflow", activity, `it stopped at a fault in Trialrun: ${shorten(messageOf(error), 200)}`);
  }
  if (tour.isOutOfTime) tour.missed("budget", activity, "its time ran out; timeouts.explore gives more");
}

function createTour(context: RunContext, mocks: Mocks): LockStepTour {
  const { stepMs } = context.timeouts;
  // An explorer acts on what it has just seen, so a control that is not there soon is not coming.
  const limits = { deadlineMs: stepMs, patienceMs: Math.min(stepMs / 2, 500) };
  const setup = (role: "head" | "base") => ({
    side: context.sides[role],
    mocks,
    limits,
    ...sessionOptions(context, role, true),
  });
  let isQuiet = () => false;
  const setups = isAlone(context.sides) ? alone(setup("head")) : { head: setup("head"), base: setup("base") };
  return new LockStepTour(setups, ({ name }) => {
    if (isQuiet()) return;
    // Where progress is a log, a line for each episode would bury the rest.
    isQuiet = budgetOf(3000);
    context.progress({ state: "doing", message: `Exploring: ${shorten(oneLine(name), 80)}` });
  });
}

function runOf({ name, activity }: Guide, { episodes }: History, hasFailed: boolean): WorkflowRun[] {
  const steps = episodes.filter(({ explorer }) => explorer === name).flatMap((episode) => episode.steps).length;
  const outcomes = { head: hasFailed ? "failed" : "passed", base: "passed" } as const;
  return steps > 0 ? [{ name: activity, origin: "explorer", waived: false, steps, ...outcomes, evidence: [] }] : [];
}

function errandsOf(history: History, mocks: Mocks): Errand[] {
  const calling = history.episodes.filter(({ hosts, isHeadOnly }) => hosts.size > 0 && !isHeadOnly);
  return distinct(calling, ({ name }) => name).flatMap((episode) => {
    const steps = stepsOf(history.withNeeds([episode]));
    const workflow = { name: episode.name, origin: "explorer" as const, ...steps, mocks, waived: false };
    return [...episode.hosts].map((host) => ({ workflow, host }));
  });
}
