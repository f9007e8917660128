import type { Mocks } from "../../../crds/mock.ts";
import type { RequestStep, Step } from "../../../crds/step.ts";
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
}

const maxEarlier = 2;

export const isHard = ({ kind }: Failure): boolean => kind !== "broken-expectation";
const hasFailed = ({ failures }: Sight) => failures.length > 0;

/** What is worth a replay. The last is the one that the conclusion is about. */
export function takesOf(all: Recording[], isCalledBroken: boolean): Take[] {
  const recordings = all.filter(({ sights, loginLength }) => sights.length > loginLength);
  const failed = recordings.findLast(({ sights }) => sights.some(hasFailed));
  const main = (isCalledBroken && failed) || recordings.at(-1);
  const earlier = recordings.filter((one) => one !== main).map((one) => takeOf(one, false));
  return [
    ...earlier.filter(({ failedHard }) => failedHard).slice(-maxEarlier),
    ...(main ? [takeOf(main, isCalledBroken)] : []),
  ].filter(({ steps }) => steps.length > 0);
}

/** A model finds its way by trial and error, so a miss is left out. With `endsInFailure`, the last one is the point. */
export function takeOf({ sights, ...setting }: Recording, endsInFailure: boolean): Take {
  const end = endsInFailure ? sights.findLastIndex(hasFailed) : -1;
  const steps = (end < 0 ? sights : sights.slice(0, end + 1)).flatMap(({ observation, failures }, index) => {
    if (index === end || failures.every(isHard)) return [observation.step];
    return observation.blocked ? [] : withoutExpectation(observation.step);
  });
  return { ...setting, steps, failedHard: sights.some(({ failures }) => failures.some(isHard)) };
}

function withoutExpectation(step: Step): Step[] {
  const bare = ({ expect: _, ...request }: RequestStep) => request;
  if ("request" in step) return [bare(step)];
  if ("parallel" in step) return [{ parallel: step.parallel.map(bare) }];
  return "run" in step ? [{ ...step, expect: { exitCode: "any" } }] : [];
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
