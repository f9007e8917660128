import type { SideRole } from "../../../crds/report.ts";
import { upgrades } from "../../../crds/step.ts";
import { shorten } from "../../../lib/text.ts";
import { type Attempt, type AttemptOptions, attempt } from "../../confirm/attempt.ts";
import { type Confirmation, type ConfirmOptions, confirm } from "../../confirm/confirm.ts";
import type { PlannedWorkflow } from "../../explorers/workflow.ts";
import type { Side } from "../../side/side.ts";
import { isAlone, noAttempt, rolesOf } from "../alone.ts";
import { budgetOf, otherSide, type RunContext, type RunEnvironment } from "../context.ts";
import type { Pacing } from "./pacing.ts";

/** For one failure. It lets a slow build end as unresolved, not as a run that timed out. */
const budgetMs = 10 * 60_000;

export const noReplays: Confirmation = {
  attribution: "unattributed",
  replays: { head: { failed: 0, total: 0 }, base: { failed: 0, total: 0 } },
};

export interface PassOptions extends Pacing, Pick<AttemptOptions, "record" | "prepare" | "onUsedData"> {
  /** Whether head's changed lines are measured. */
  metered?: boolean;
}

type Setting = RunEnvironment & Pick<RunContext, "reach" | "sides">;

/** An upgrade begins on base for either role, so the two take turns. */
const lastUpgrade = new WeakMap<Side, Promise<Attempt>>();

export async function attemptOn(
  context: Setting,
  role: SideRole,
  workflow: PlannedWorkflow,
  options: PassOptions,
): Promise<Attempt> {
  context.signal.throwIfAborted();
  if (role === "base" && isAlone(context.sides)) return noAttempt();
  const { [role]: side, base } = context.sides;
  const settings: AttemptOptions = {
    ...options,
    limits: (stepIndex) => {
      const limits = options.limits(stepIndex);
      return workflow.isSlow ? { ...limits, deadlineMs: 3 * limits.deadlineMs } : limits;
    },
    scratch: context.scratch,
    signal: context.signal,
    ...sessionOptions(context, role, options.metered),
  };
  if (!upgrades(workflow.steps)) return attempt(side, workflow, settings);
  const start = () => attempt(base, workflow, { ...settings, heir: side, meter: undefined });
  const turn = lastUpgrade.get(base)?.then(start, start) ?? start();
  lastUpgrade.set(base, turn);
  return turn;
}

export function sessionOptions({ sandbox, redactor, reach }: Setting, role: SideRole, metered = false) {
  return {
    browser: () => sandbox.browser(),
    findSecrets: (text: string) => redactor.find(text),
    frozenStack: () => reach.frozenStack(role),
    meter: metered && role === "head" ? () => reach.meter(role) : undefined,
  };
}

/** Such as "head 5/5, base 0/5". */
export const countsOn = (sides: RunContext["sides"], counts: Confirmation["replays"]): string =>
  rolesOf(sides)
    .map((role) => `${role} ${counts[role].failed}/${counts[role].total}`)
    .join(", ");

/** Confirms a failure with the other side stopped during each replay, so that neither can starve the other. */
export function confirmOnSides(
  { sides, progress }: RunContext,
  title: string,
  { replay, baseMayBeBlocked }: Pick<ConfirmOptions, "replay" | "baseMayBeBlocked">,
): Promise<Confirmation> {
  const say = (counts: string) => progress({ state: "doing", message: `Replaying${counts}: ${shorten(title, 80)}` });
  say("");
  return confirm({
    baseMayBeBlocked: baseMayBeBlocked || isAlone(sides),
    hasTimeLeft: budgetOf(budgetMs),
    onPair: (counts) => say(` (failed on ${countsOn(sides, counts)})`),
    replay: async (role) => {
      await sides[otherSide(role)].stop();
      return replay(role);
    },
  });
}
