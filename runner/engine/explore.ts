import type { ExplorerName } from "../../crds/config.ts";
import type { Mocks } from "../../crds/mock.ts";
import type { WorkflowRun } from "../../crds/report.ts";
import { oneLine, plural, shorten } from "../../lib/text.ts";
import { probeApi } from "../explorers/api/api.ts";
import { probeCommands } from "../explorers/commands/commands.ts";
import { crawl } from "../explorers/crawler/crawler.ts";
import type { Explorer, Ground } from "../explorers/explorer.ts";
import type { Errand } from "../explorers/faults.ts";
import { Random } from "../explorers/random.ts";
import { layerMocks } from "../explorers/workflow.ts";
import type { History } from "../tour/history.ts";
import { LockStepTour, TourOver } from "../tour/tour.ts";
import { budgetOf, type RunContext } from "./context.ts";
import type { Docket } from "./docket.ts";
import { tryFaults } from "./fault-trial.ts";
import { followLeads } from "./follow-leads.ts";
import { sessionOptions } from "./replays.ts";
import { stepsOf } from "./reproduce.ts";
import { trySuites } from "./suite-trial.ts";
import { compareTour } from "./tour-differences.ts";
import { together, type Yield } from "./yield.ts";

interface Guide {
  name: ExplorerName;
  explore: Explorer;
  /** What the report calls its part of the tour. */
  activity: string;
  applies(ground: Omit<Ground, "random">): boolean;
  /** Its share of the time, against those that come after it. What it leaves is theirs. */
  weight: number;
}

const hasServer: Guide["applies"] = ({ services }) => services.head.some(({ isMain, listens }) => isMain && listens);
const hasPrograms: Guide["applies"] = ({ services }) =>
  services.head.some(({ programs }) => Object.keys(programs).length > 0);

/** In order of value. */
const guides: Guide[] = [
  { name: "crawler", explore: crawl, activity: "crawl the pages", applies: hasServer, weight: 4 },
  { name: "api", explore: probeApi, activity: "probe the API", applies: hasServer, weight: 3 },
  { name: "commands", explore: probeCommands, activity: "probe the commands", applies: hasPrograms, weight: 2 },
];
const faultsWeight = 1;

export const explores = ({ configs, timeouts }: RunContext, name: ExplorerName): boolean =>
  timeouts.exploreMs > 0 && !configs.base.explore?.skip?.includes(name);

/** Tries what no workflow declares. `errands` are the declared workflows that call outside hosts. */
export async function explore(
  context: RunContext,
  ground: Omit<Ground, "random">,
  docket: Docket,
  { errands, seed }: { errands: Errand[]; seed: number },
): Promise<Yield> {
  const { configs, timeouts } = context;
  const mocks = layerMocks(configs.base.mocks, configs.head.mocks);
  const randomFor = (name: ExplorerName) => new Random(`${seed} ${name}`);
  const chosen = guides.filter(({ name, applies }) => explores(context, name) && applies(ground));
  const tour = createTour(context, mocks);
  const deadline = Date.now() + timeouts.exploreMs;
  try {
    for (const [index, guide] of chosen.entries()) {
      const weights = chosen.slice(index).reduce((sum, { weight }) => sum + weight, faultsWeight);
      tour.handTo(guide.name, ((deadline - Date.now()) * guide.weight) / weights);
      await guide.explore(tour, { ...ground, random: randomFor(guide.name) });
      if (tour.isOutOfTime) tour.missed("budget", guide.activity, "its time ran out; timeouts.explore gives more");
    }
  } catch (error) {
    if (!(error instanceof TourOver)) throw error;
    tour.missed("side", "exploring", `it ended early, since ${error.message}`);
  } finally {
    await tour.close();
  }
  const msLeft = deadline - Date.now();

  const followed = await followLeads(context, tour, docket, mocks);
  const runs = chosen.flatMap((guide) => runOf(guide, tour.history, followed.failed.has(guide.name)));
  for (const { name, head, steps } of runs)
    context.progress({ state: head === "passed" ? "done" : "failed", message: `${name} (${plural(steps, "step")})` });
  const isSound = () => !docket.findings.some(({ blocking }) => blocking);
  const allErrands = [...errands, ...errandsOf(tour.history, mocks)];
  return together([
    { runs, notReached: tour.notReached },
    followed,
    isSound() ? await compareTour(context, tour.history, mocks) : {},
    explores(context, "faults") ? await tryFaults(context, allErrands, docket, msLeft) : {},
    explores(context, "tests") ? await trySuites(context, { ...ground, random: randomFor("tests") }, docket) : {},
  ]);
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
  return new LockStepTour({ head: setup("head"), base: setup("base") }, ({ name }) => {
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
  const firsts = history.episodes
    .filter(({ hosts, isHeadOnly }) => hosts.size > 0 && !isHeadOnly)
    .filter((episode, index, all) => all.findIndex(({ name }) => name === episode.name) === index);
  return firsts.flatMap((episode) => {
    const steps = stepsOf(history.withNeeds([episode]));
    const workflow = { name: episode.name, origin: "explorer" as const, ...steps, mocks, waived: false };
    return [...episode.hosts].map((host) => ({ workflow, host }));
  });
}
