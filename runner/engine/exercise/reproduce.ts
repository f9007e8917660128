import type { Mocks } from "../../../crds/mock.ts";
import { isSameFailure } from "../../checks/failure.ts";
import { type Attempt, isOnBase, type StepFailure, stepsDone } from "../../confirm/attempt.ts";
import { layerMocks, type PlannedWorkflow } from "../../explorers/workflow.ts";
import { doneSteps, type Episode } from "../../tour/episode.ts";
import type { History } from "../../tour/history.ts";
import type { Lead } from "../../tour/leads.ts";
import { isAlone } from "../alone.ts";
import { budgetOf, onBothSides, type RunContext } from "../context.ts";
import { firstPass } from "../passes/pacing.ts";
import { attemptOn } from "../passes/replays.ts";

export interface Reproduced {
  workflow: PlannedWorkflow;
  seen: Record<"head" | "base", Attempt>;
  failure: StepFailure;
}

const narrowingMs = 20_000;

/** One pass on both sides at once, from fresh data. */
export function freshPass(context: RunContext, workflow: PlannedWorkflow): Promise<Reproduced["seen"]> {
  const options = { ...firstPass(context.timeouts.stepMs), record: "views" as const, metered: true };
  return onBothSides((role) => attemptOn(context, role, workflow, options));
}

/** Looks for few episodes after which a lead shows from fresh data. `shared` when base then shows it too. */
export async function reproduce(
  context: RunContext,
  history: History,
  lead: Lead,
  mocks: Mocks,
): Promise<Reproduced | "shared" | undefined> {
  const after = async (scene: Episode[], withLogin = true) => {
    const before = history.withNeeds([...scene, lead.episode], { withLogin }).filter((one) => one !== lead.episode);
    const workflow = workflowOf(lead, before, mocks);
    workflow.baseMayBeBlocked ||= isAlone(context.sides);
    return interpret(lead, workflow, await freshPass(context, workflow));
  };
  const isBehindLogin = history.withNeeds([lead.episode]).some((one) => one.isLogin && one !== lead.episode);
  const plain = lead.failure && isBehindLogin ? await after([], false) : undefined;
  if (typeof plain === "object") return plain;

  // What both sides show, or base alone, is not worth a long search.
  for (let scene of history.scenesOf(lead.episode).slice(0, lead.seenOn === "head" ? undefined : 1)) {
    let found = await after(scene);
    if (found === "shared") return found;
    if (!found) continue;
    const hasTimeLeft = budgetOf(narrowingMs);
    for (let halves = halvesOf(scene); halves[0] && hasTimeLeft(); ) {
      const [half, ...others] = halves;
      const still = await after(half);
      if (typeof still === "object") [found, scene, halves] = [still, half, halvesOf(half)];
      else halves = others;
    }
    return found;
  }
  return undefined;
}

function halvesOf(scene: Episode[]): Episode[][] {
  const middle = Math.floor(scene.length / 2);
  return middle === 0 ? [] : [scene.slice(0, middle), scene.slice(middle)];
}

export function stepsOf(episodes: Episode[]): Pick<PlannedWorkflow, "steps" | "loginLength"> {
  const firstOther = episodes.findIndex(({ isLogin }) => !isLogin);
  const logins = firstOther < 0 ? episodes : episodes.slice(0, firstOther);
  return { steps: episodes.flatMap(doneSteps), loginLength: logins.flatMap(doneSteps).length };
}

function workflowOf(
  { episode, steps, failure, title, unmocked }: Lead,
  before: Episode[],
  mocks: Mocks,
): PlannedWorkflow {
  const start = stepsOf(before);
  // Both sides met the same refusal, so it is an outage that base got through, and the reproduction says so.
  const outages = Object.fromEntries(
    unmocked.map((host) => [host, [{ reply: { status: 502, json: { error: "down" } } }]]),
  );
  return {
    name: unmocked.length > 0 ? `${episode.name}, while ${unmocked.join(" and ")} answers 502` : episode.name,
    origin: "explorer",
    steps: [...start.steps, ...steps],
    loginLength: start.loginLength,
    mocks: layerMocks(mocks, outages),
    waived: false,
    title: failure ? undefined : title,
    baseMayBeBlocked: failure !== undefined && [...before, episode].some(({ isHeadOnly }) => isHeadOnly),
  };
}

function interpret(
  { failure: sought, seenOn }: Lead,
  workflow: PlannedWorkflow,
  seen: Reproduced["seen"],
): Reproduced | "shared" | undefined {
  const { head, base } = seen;
  const result = (failure: StepFailure | undefined) => failure && { workflow, seen, failure };
  const baseGotTo = ({ stepIndex }: StepFailure) => stepsDone(base) > stepIndex;
  if (!sought) {
    const unmet = head.failures.find(({ kind }) => kind === "broken-expectation");
    if (unmet?.stepIndex !== workflow.steps.length - 1 || !baseGotTo(unmet)) return undefined;
    if (base.failures.some(({ kind }) => kind === "broken-expectation")) return undefined;
    // A hard failure on the way says more than the expectation that it breaks.
    return result(head.failures.find((failure) => !isOnBase(base, failure)));
  }
  const sightings = (seenOn === "base" ? base : head).failures.filter((failure) => isSameFailure(failure, sought));
  if (seenOn === "base") return result(sightings.find(({ stepIndex }) => head.steps[stepIndex]?.failed === false));
  const [shared, own] = [true, false].map((wanted) => sightings.find((one) => isOnBase(base, one) === wanted));
  if (seenOn === "both") return result(shared);
  if (!own) return shared && "shared";
  return workflow.baseMayBeBlocked || baseGotTo(own) ? result(own) : undefined;
}
