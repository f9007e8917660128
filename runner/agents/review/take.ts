import type { Mocks } from "../../../crds/mock.ts";
import type { RequestStep, RunStep, Step } from "../../../crds/step.ts";
import { savedBy, variablesIn } from "../../../crds/variables.ts";
import type { Failure } from "../../checks/failure.ts";
import { layerMocks, type PlannedWorkflow } from "../../explorers/workflow.ts";
import type { Configs } from "../../project/configs.ts";
import type { Sight } from "../tools/sight.ts";

/** How a model set its side up. */
export interface Setting {
  env: Record<string, string>;
  /** Only those that it wrote. */
  mocks: Mocks;
  /** How many of the first steps are a login from the config. */
  loginLength: number;
}

/** All that was performed from one reset to the next. */
export interface Recording extends Setting {
  sights: Sight[];
}

/** A recording as steps that can be replayed. */
export interface Take extends Setting {
  steps: Step[];
  /** Something failed that is no expectation. */
  failedHard: boolean;
  /** Replayed only if its investigation has found nothing else. */
  isFallback?: boolean;
}

const maxEarlier = 2;

export const isHard = ({ kind }: Failure): boolean => kind !== "broken-expectation";
const hasFailed = ({ failures }: Sight) => failures.length > 0;
const isUnmet = ({ observation, failures }: Sight) => !observation.blocked && !failures.every(isHard);

/** What is worth a replay: hard failures before a restart, and then what the conclusion is about. */
export function takesOf(all: Recording[], isCalledBroken: boolean): Take[] {
  const recordings = all.filter(({ sights, loginLength }) => sights.length > loginLength);
  const sights = isCalledBroken ? recordings.flatMap((recording) => recording.sights) : [];
  const [failed, unmet] = [sights.findLast(hasFailed), sights.findLast(isUnmet)];
  const recordingOf = (sight?: Sight) => recordings.find((recording) => sight && recording.sights.includes(sight));
  const main = recordingOf(failed) ?? recordings.at(-1);
  // An expectation that fails at the very end is no miss on the way, whatever the model says of it.
  const point = failed ?? main?.sights.slice(-1).find(isUnmet);
  const earlier = recordings.filter((one) => one !== main).map((one) => takeOf(one));
  // A model that has seen its expectation fail may look around, and miss a control or meet an old failure.
  const fallback = unmet !== failed && recordingOf(unmet);
  return [
    ...earlier.filter(({ failedHard }) => failedHard).slice(-maxEarlier),
    ...(main ? [takeOf(main, point)] : []),
    ...(fallback ? [{ ...takeOf(fallback, unmet), isFallback: true }] : []),
  ].filter(({ steps, failedHard }) => steps.some((step) => failedHard || !("wait" in step)));
}

/** A model finds its way by trial and error, so a miss is left out. The steps end at `point`, which stays as it is. */
export function takeOf({ sights, ...setting }: Recording, point?: Sight): Take {
  const steps: Step[] = [];
  for (const sight of sights.slice(0, point && sights.indexOf(point) + 1).toReversed()) {
    const isMiss = sight !== point && !sight.failures.every(isHard);
    steps.unshift(...(isMiss ? effectOf(sight, steps) : [sight.observation.step]));
  }
  return { ...setting, steps, failedHard: sights.some(({ failures }) => failures.some(isHard)) };
}

/**
 * A miss is a step whose expectation failed. This keeps its effect on the app, without the expectation, and without any
 * `save` that no later step needs.
 */
function effectOf({ observation: { step, blocked, mail } }: Sight, later: Step[]): Step[] {
  const isNeeded = ([name]: [string, string]) => {
    const next = later.find((one) => [...variablesIn(one), ...savedBy(one)].includes(name));
    return next !== undefined && variablesIn(next).includes(name);
  };
  const bare = <T extends Pick<RequestStep | RunStep, "save"> & { expect?: object }>({
    expect: _,
    save,
    ...rest
  }: T) => {
    const needed = Object.entries(save ?? {}).filter(isNeeded);
    return { ...rest, ...(needed.length > 0 && { save: Object.fromEntries(needed) }) };
  };
  if (blocked) return [];
  if ("request" in step) return [bare(step)];
  if ("parallel" in step) return [{ parallel: step.parallel.map(bare) }];
  if ("mail" in step) return mail?.message && (mail.link || !step.follow) ? [bare(step)] : [];
  return "run" in step ? [{ ...bare(step), expect: { exitCode: "any" } }] : [];
}

export const mocksWith = ({ base, head }: Configs, written: Mocks): Mocks =>
  layerMocks(written, layerMocks(base.mocks, head.mocks));

export function workflowOf({ steps, env, mocks, loginLength }: Take, configs: Configs, name: string): PlannedWorkflow {
  return {
    name,
    origin: "explorer",
    steps,
    loginLength,
    env: Object.keys(env).length > 0 ? env : undefined,
    mocks: mocksWith(configs, mocks),
    waived: false,
    byModel: true,
  };
}
