import type { Finding, SideRole } from "../../crds/report.ts";
import { startupFailure } from "../checks/startup.ts";
import { describeRefusal, excusingCall } from "../confirm/refused-calls.ts";
import type { StageFailure } from "../side/service.ts";
import type { Startup } from "../side/side.ts";
import { onBothSides, type RunContext, sideRoles } from "./context.ts";
import { fileFinding } from "./finding.ts";
import { confirmOnSides, noReplays } from "./replays.ts";
import { bringUp } from "./sides.ts";

export interface StartupTrial {
  /** The sides that are not up. */
  failures: Partial<Record<SideRole, StageFailure>>;
  findings: Finding[];
}

/** Brings both sides up at once, and finds out whose fault it is when head does not come up. */
export async function tryStartup(context: RunContext): Promise<StartupTrial> {
  const { sides } = context;
  const startups = await onBothSides((role) => bringUp(sides[role]));
  for (const role of sideRoles) {
    const other = role === "head" ? "base" : "head";
    // When neither comes up in time, the timeout is too short or the config is wrong.
    if (startups[role].failure && !startups[other].failure)
      startups[role] = await secondChance(context, role, startups[role]);
  }

  const failures = { head: startups.head.failure, base: startups.base.failure };
  if (!failures.head) return { failures, findings: [] };
  const failure = startupFailure(failures.head);
  if (failures.base) {
    const excuse = `Base does not ${failures.base.stage} either: "${failures.base.command}" ${failures.base.what}.`;
    return { failures, findings: [await fileFinding(context, { failure, confirmation: noReplays, excuse })] };
  }
  const refused = excusingCall({ all: startups.head.calls, inFailingStep: [] }, startups.base.calls);
  if (refused) {
    const excuse = `Head alone called ${refused.host}, and ${describeRefusal(refused)}`;
    return { failures, findings: [await fileFinding(context, { failure, confirmation: noReplays, excuse })] };
  }

  const { stage, service } = failures.head;
  const confirmation = await confirmOnSides(context, failure, {
    baseMayBeBlocked: false,
    replay: async (role) => {
      const again = (await bringUp(sides[role], stage)).failure;
      if (!again) return "passed";
      return again.stage === stage && again.service === service ? "failed" : "blocked";
    },
  });
  const findings = [await fileFinding(context, { failure, confirmation })];
  if (confirmation.attribution === "introduced") return { failures, findings };
  // It was unsteady, so the workflows may still get their turn.
  const last = await onBothSides((role) => bringUp(sides[role], stage));
  return { failures: { head: last.head.failure, base: last.base.failure }, findings };
}

/** A start that timed out may only be slow: it gets three times as long, with the other side idle. */
async function secondChance(
  { sides, timeouts, progress }: RunContext,
  role: SideRole,
  first: Startup,
): Promise<Startup> {
  if (!first.failure?.timedOut || first.failure.stage !== "start") return first;
  progress({ state: "doing", message: `Giving ${role} three times as long to start` });
  await sides[role === "head" ? "base" : "head"].stop();
  sides[role].startMs = 3 * timeouts.startMs;
  const second = await bringUp(sides[role], "start");
  if (second.failure) sides[role].startMs = timeouts.startMs;
  return second;
}
