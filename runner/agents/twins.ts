import type { SideRole } from "../../crds/report.ts";
import { startupFailure } from "../checks/startup.ts";
import { alone, isAlone, onEach } from "../engine/alone.ts";
import { onBothSides, type RunContext } from "../engine/context.ts";
import { bringUp } from "../engine/start/bring-up.ts";
import { equalised } from "../engine/start/sides.ts";
import type { Source } from "../project/source.ts";
import { Reach } from "../reach/reach.ts";
import type { Side } from "../side/side.ts";
import type { Annex } from "./annex.ts";
import type { Crew } from "./crew.ts";
import { Setback } from "./model/budget.ts";

/** A copy of head or base in the annex, not yet up. */
export async function placeTwin(
  { context, specs }: Crew,
  annex: Annex,
  { role, name, source }: { role: SideRole; name: string; source?: Source },
): Promise<Side> {
  const host = await annex.ensureSide(name, equalised(specs[role], specs.head));
  return context.sides[role].twin(name, host, source);
}

export async function bringUpTwin(side: Side): Promise<Side> {
  const { failure } = await bringUp(side);
  if (failure) throw new Setback(`A side for the agents did not come up: ${startupFailure(failure).title}.`);
  return side;
}

/** The run as it would be on copies of both sides, for steps that must not touch the real ones. */
export async function twinContext(crew: Crew, annex: Annex): Promise<RunContext> {
  const place = (role: SideRole) => placeTwin(crew, annex, { role, name: role });
  const sides = isAlone(crew.context.sides) ? alone(await place("head")) : await onBothSides(place);
  const reach = await Reach.create(crew.context.sources, sides);
  await onEach(sides, bringUpTwin);
  return { ...crew.context, sides, reach };
}
