import type { SideRole } from "../../../crds/report.ts";
import { diagnose } from "../../checks/diagnose.ts";
import { startupFailure } from "../../checks/startup.ts";
import { describeRefusal, excusingCall } from "../../confirm/refused-calls.ts";
import type { StageFailure } from "../../side/service.ts";
import type { Startup } from "../../side/side.ts";
import { alone, isAlone } from "../alone.ts";
import { onBothSides, otherSide, type RunContext, sideRoles } from "../context.ts";
import type { Docket } from "../findings/docket.ts";
import { confirmOnSides, noReplays } from "../passes/replays.ts";
import { bringUp } from "./bring-up.ts";
import { versionMisfits } from "./detection-notes.ts";
import { bringUpAlone, bringUpGuessing } from "./second-guess.ts";

/** The sides that are not up. */
export type Down = Partial<Record<SideRole, StageFailure>> & { refusedDownload?: string };

const mayBeSetUp = "With no other commit to compare with, the cause may be the config or this machine.";

/** Brings both sides up at once, and finds out whose fault it is when head does not come up. */
export async function tryStartup(context: RunContext, docket: Docket): Promise<Down> {
  const { sides, reach } = context;
  const startups = isAlone(sides) ? alone(await bringUpAlone(sides.head)) : await bringUpGuessing(sides);
  for (const role of sideRoles) {
    // When neither comes up in time, the timeout is too short or the config is wrong.
    if (!startups[otherSide(role)].failure) startups[role] = await secondChance(context, role, startups[role]);
  }
  // Head is judged by what base does under the same commands, its refused calls too.
  if (startups.head.failure && sides.base.isFromCache) startups.base = await bringUp(sides.base, "uncached");
  const down = { head: startups.head.failure, base: startups.base.failure };
  if (!down.head) return down;

  const { stage, service, log } = down.head;
  const failure = startupFailure(down.head);
  const facts = {
    failure,
    diagnosis: diagnose(down.head, startups.head.calls),
    location: await reach.locate("head", { stacks: [log], ran: [] }),
  };
  const excuse =
    (isAlone(sides) ? mayBeSetUp : excuseFor(startups)) ?? newHandicap(context, service) ?? (await newMisfit(context));
  if (excuse) {
    await docket.add({ ...facts, confirmation: noReplays, excuse });
    const refused = startups.head.calls.findLast(({ outcome }) => outcome === "download-refused");
    return { ...down, refusedDownload: stage === "install" || stage === "build" ? refused?.host : undefined };
  }

  const confirmation = await confirmOnSides(context, failure.title, {
    baseMayBeBlocked: false,
    replay: async (role) => {
      const again = (await bringUp(sides[role], stage)).failure;
      if (!again) return "passed";
      return again.stage === stage && again.service === service ? "failed" : "blocked";
    },
  });
  await docket.add({ ...facts, failure: { ...failure, expected: `${failure.expected}, as on base` }, confirmation });
  if (confirmation.attribution === "introduced") return down;
  // It was unsteady, so the workflows may still get their turn.
  const last = await onBothSides((role) => bringUp(sides[role], stage));
  return { head: last.head.failure, base: last.base.failure };
}

function excuseFor({ head, base }: Record<SideRole, Startup>): string | undefined {
  if (base.failure) return `Base does not come up either: "${base.failure.command}" ${base.failure.what}.`;
  const refused = excusingCall({ all: head.calls, inFailingStep: [] }, base.calls);
  return refused && `Base starts, but head alone called ${refused.host}, and ${describeRefusal(refused)}`;
}

/** The change brings an image that wants more than the sandbox gives. */
function newHandicap({ sides }: RunContext, name: string): string | undefined {
  const [head, base] = [sides.head.service(name), sides.base.service(name)];
  const coped = base?.handicap && (base.spec.isFromBranch || base.spec.image === head?.spec.image);
  return coped ? undefined : head?.handicap;
}

/** The change asks for another version of its runtime, which the side does not have. */
async function newMisfit({ sides }: RunContext): Promise<string | undefined> {
  const { head, base } = await onBothSides((role) => versionMisfits(sides[role]));
  return head.find((misfit) => !base.includes(misfit));
}

/** A start that timed out may only be slow: it gets three times as long, with the other side idle. */
async function secondChance(
  { sides, timeouts, progress }: RunContext,
  role: SideRole,
  first: Startup,
): Promise<Startup> {
  if (!first.failure?.timedOut || first.failure.stage !== "start") return first;
  progress({ state: "doing", message: `Giving ${role} three times as long to start` });
  await sides[otherSide(role)].stop();
  sides[role].startMs = 3 * timeouts.startMs;
  const second = await bringUp(sides[role], "start");
  if (second.failure) sides[role].startMs = timeouts.startMs;
  return second;
}
