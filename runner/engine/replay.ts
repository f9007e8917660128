import type { SideRole } from "../../crds/report.ts";
import type { Reproduction } from "../../crds/reproduction.ts";
import { upgrades } from "../../crds/step.ts";
import { describeStep } from "../../crds/step-text.ts";
import { redactionMark } from "../../lib/redact.ts";
import { type Failure, idOf } from "../checks/failure.ts";
import { startupFailure } from "../checks/startup.ts";
import type { Attempt } from "../confirm/attempt.ts";
import type { ReplayResult } from "../confirm/confirm.ts";
import { layerMocks, type PlannedWorkflow } from "../explorers/workflow.ts";
import { type LoadedConfig, orThrow, readConfig } from "../project/configs.ts";
import type { Source } from "../project/source.ts";
import { Reach } from "../reach/reach.ts";
import type { RunContext, RunEnvironment } from "./context.ts";
import { seekingPass } from "./passes/pacing.ts";
import { attemptOn } from "./passes/replays.ts";
import { type Seen, seenIn } from "./seen.ts";
import { bringUp } from "./start/bring-up.ts";
import { bringUpAlone } from "./start/second-guess.ts";
import { createLoneSide, timeoutsOf } from "./start/sides.ts";

/** A failure that strikes only now and then must not look mended by one lucky pass. */
const passesWhenSteady = 3;
const passesWhenUnsteady = 10;

export interface Replay {
  result: ReplayResult;
  /** What failed, or what was in the way. */
  failure?: Failure;
  /** What was in the way, when it is no failure. */
  obstacle?: string;
  /** The step at which it did. */
  step?: string;
  /** Of the last pass, when steps ran. */
  seen?: Seen;
}

export const lostSecret = ({ workflow, mocks, services }: Reproduction): boolean =>
  JSON.stringify([workflow, mocks, services]).includes(redactionMark);

/** Replays a reproduction on one commit. It needs no model, and base only for an upgrade. */
export async function replayOn(
  environment: RunEnvironment,
  reproduction: Reproduction,
  source: Source,
  sourceAt: (commit: string) => Promise<Source>,
): Promise<Replay> {
  const { sandbox, progress } = environment;
  const { finding, workflow, waived = false } = reproduction;
  if (lostSecret(reproduction)) {
    return {
      result: "blocked",
      obstacle: `A secret was taken out of this file. Put a value in place of ${redactionMark}`,
    };
  }
  const needsBase = upgrades(workflow?.steps ?? []);
  const baseSource = needsBase && reproduction.base ? await sourceAt(reproduction.base) : undefined;
  if (needsBase && !baseSource)
    return { result: "blocked", obstacle: "It upgrades from base, and the file names none" };
  const own = orThrow<LoadedConfig>((await readConfig(source)) ?? { config: {} });
  const mocks = layerMocks(reproduction.mocks, own.mocks);
  const timeouts = timeoutsOf(reproduction);
  const sideOf = async (name: SideRole, from: Source) => {
    const hasOwn = reproduction.services || reproduction.compose;
    const { services, compose } = hasOwn ? reproduction : ((await readConfig(from))?.config ?? own);
    const decoys = [...(reproduction.decoys ?? []), ...(own.decoys ?? [])];
    return createLoneSide(sandbox, { ...own, services, compose, decoys }, { name, source: from, mocks, timeouts });
  };
  const side = await sideOf("head", source);
  const base = baseSource && (await sideOf("base", baseSource));

  progress({ state: "doing", message: "Building and starting the app" });
  const startup = workflow ? await bringUpAlone(side) : await bringUp(side);
  if (startup.failure) {
    const failure = startupFailure(startup.failure);
    return { result: !workflow || idOf(failure) === finding.signature ? "failed" : "blocked", failure };
  }
  if (!workflow) return { result: "passed" };

  const baseFailure = base && (await bringUpAlone(base)).failure;
  if (baseFailure)
    return { result: "blocked", obstacle: `Base does not come up: ${startupFailure(baseFailure).title}` };

  const sides = { head: side, base: base ?? side };
  const context = { ...environment, sides, reach: await Reach.create({ head: source, base: source }, sides) };
  return replayPasses({ ...context, timeouts }, reproduction, { ...workflow, origin: "head", mocks, waived });
}

/** On a head that is up. */
export async function replayPasses(
  context: RunEnvironment & Pick<RunContext, "reach" | "sides" | "timeouts">,
  reproduction: Reproduction,
  workflow: PlannedWorkflow,
  { metered = false } = {},
): Promise<Replay> {
  const { finding } = reproduction;
  const { progress, timeouts } = context;
  const options = { ...seekingPass(timeouts.stepMs, finding.kind, finding.signature), record: "nothing" as const };
  const passesNeeded = finding.unsteady ? passesWhenUnsteady : passesWhenSteady;
  for (let pass = 1; ; pass += 1) {
    progress({ state: "doing", message: `Replaying (${pass} of ${passesNeeded}): ${finding.title}` });
    const attempt = await attemptOn(context, "head", workflow, { ...options, metered: metered && pass === 1 });
    const replay = interpret(attempt, reproduction);
    if (replay.result !== "passed" || pass === passesNeeded) return { ...replay, seen: seenIn(attempt, reproduction) };
  }
}

/** A step that now fails in a way that base did not is not mended, and nor is one whose route is gone. */
function interpret(result: Attempt, { finding, workflow, onBase }: Reproduction): Replay {
  const steps = workflow?.steps ?? [];
  const at = (stepIndex: number) => {
    const step = steps[stepIndex];
    return step && `${stepIndex + 1}. ${describeStep(step)}`;
  };
  const same = result.failures.find(
    (failure) => idOf(failure) === finding.signature && (!failure.isPinned || failure.stepIndex === steps.length - 1),
  );
  if (same) return { result: "failed", failure: same, step: at(same.stepIndex) };

  const reached = result.steps.length - 1;
  const step = at(reached);
  const here = result.failures.filter(({ stepIndex }) => stepIndex === reached);
  if (result.blocked || result.steps.length < steps.length) return { result: "blocked", failure: here[0], step };
  const other = here.find((failure) => !onBase?.signatures.includes(idOf(failure)));
  if (other) return { result: "failed", failure: other, step };

  const isGone = (status: unknown) => status === 404 || status === 405;
  const status = result.steps.at(-1)?.observation.exchanges?.[0]?.result;
  if (!isGone(status) || (onBase?.status ?? 500) >= 400) return { result: "passed" };
  return { result: "blocked", step, obstacle: `It now answers ${status}, where base answered ${onBase?.status}` };
}
