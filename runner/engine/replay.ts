import type { Reproduction } from "../../crds/reproduction.ts";
import { describeStep } from "../../crds/step-text.ts";
import { type Failure, isSameFailure } from "../checks/failure.ts";
import { startupFailure } from "../checks/startup.ts";
import { type Attempt, failureIn } from "../confirm/attempt.ts";
import type { ReplayResult } from "../confirm/confirm.ts";
import { orThrow, readConfig } from "../project/configs.ts";
import { resolveServices } from "../project/services.ts";
import type { Source } from "../project/source.ts";
import { Reach } from "../reach/reach.ts";
import { Side } from "../side/side.ts";
import type { RunEnvironment } from "./context.ts";
import { seekingPass } from "./pacing.ts";
import { attemptOn } from "./replays.ts";
import { bringUp, grantDownloads, timeoutsOf } from "./sides.ts";

/** A failure that strikes only now and then must not look mended by one lucky pass. */
const passesNeeded = 3;

export interface Replay {
  result: ReplayResult;
  /** What failed, or what was in the way. */
  failure?: Failure;
  /** The step at which it did. */
  step?: string;
}

/** Replays a reproduction on one commit. It needs no base and no model. */
export async function replayOn(
  environment: RunEnvironment,
  reproduction: Reproduction,
  source: Source,
): Promise<Replay> {
  const { sandbox, progress } = environment;
  const { finding, workflow, mocks = {}, waived = false } = reproduction;
  const own = orThrow((await readConfig(source)) ?? { config: {} });
  const config = { ...own, services: reproduction.services ?? own.services, timeouts: reproduction.timeouts };
  const specs = await resolveServices(config, source);
  const host = await sandbox.ensureSide("head", specs);
  const timeouts = timeoutsOf(config);
  const side = await Side.create({
    name: "head",
    host,
    isolated: sandbox.isolation.isolated,
    source,
    specs,
    mocks,
    downloads: await grantDownloads(sandbox, host, specs, config),
    timeouts,
    onStage: () => {},
  });

  progress({ state: "doing", message: "Building and starting the app" });
  const startup = await bringUp(side);
  if (startup.failure) {
    const failure = startupFailure(startup.failure);
    return { result: !workflow || isSameFailure(failure, finding) ? "failed" : "blocked", failure };
  }
  if (!workflow) return { result: "passed" };

  const sides = { head: side, base: side };
  const context = { ...environment, sides, reach: await Reach.create({ head: source, base: source }, sides) };
  const options = { ...seekingPass(timeouts.stepMs, finding), record: "nothing" as const };
  for (let pass = 1; pass <= passesNeeded; pass += 1) {
    progress({ state: "doing", message: `Replaying (${pass} of ${passesNeeded}): ${finding.title}` });
    const replay = interpret(
      await attemptOn(context, "head", { ...workflow, origin: "head", mocks, waived }, options),
      reproduction,
    );
    if (replay.result !== "passed") return replay;
  }
  return { result: "passed" };
}

/** A step that now fails in another way is not mended. An error elsewhere in the page may always have been there. */
function interpret(result: Attempt, { finding, workflow }: Reproduction): Replay {
  const steps = workflow?.steps ?? [];
  const at = (stepIndex: number) => {
    const step = steps[stepIndex];
    return step && `${stepIndex + 1}. ${describeStep(step)}`;
  };
  const same = failureIn(result, finding);
  if (same) return { result: "failed", failure: same, step: at(same.stepIndex) };

  const reached = result.steps.length - 1;
  const isInPage = result.steps.at(-1)?.observation.page !== undefined;
  const other = result.failures.find(
    ({ kind, stepIndex }) =>
      stepIndex === reached && (!isInPage || ["crash", "hang", "broken-expectation"].includes(kind)),
  );
  const detail = { failure: other, step: at(reached) };
  if (result.blocked || result.steps.length < steps.length) return { result: "blocked", ...detail };
  return other ? { result: "failed", ...detail } : { result: "passed" };
}
