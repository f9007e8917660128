import { nextGuess, type Revision } from "../project/detect/guesses.ts";
import type { Stage } from "../project/services.ts";
import type { Side, Startup } from "../side/side.ts";
import { bringUp } from "./sides.ts";

/**
 * Brings sides up. A detected command that fails on all of them is taken for a wrong guess, and the next is tried. When
 * none works, the first guess and its failure stand, since they are the likeliest to tell what the project needs.
 */
export async function bringUpGuessing<Role extends string>(sides: Record<Role, Side>): Promise<Record<Role, Startup>> {
  const all = Object.values<Side>(sides);
  const specs = all.flatMap((side) => side.services.map(({ spec }) => spec));
  const original = specs.map(({ commands, listens, env, guessed }): Revision => ({ commands, listens, env, guessed }));
  const byRole = (startups: Startup[]) =>
    Object.fromEntries(Object.keys(sides).map((role, index) => [role, startups[index]])) as Record<Role, Startup>;

  const first = await Promise.all(all.map((side) => bringUp(side)));
  let startups = first;
  while (startups.every(({ failure }) => failure)) {
    const stages = all.map((side, index) => revise(side, startups[index]));
    if (stages.includes(undefined)) {
      for (const [index, spec] of specs.entries()) Object.assign(spec, original[index]);
      return byRole(first);
    }
    startups = await Promise.all(all.map((side, index) => bringUp(side, stages[index])));
  }
  return byRole(startups);
}

/** Changes the spec in place, since explorers and the report hold it too. Gives the stage to go on from. */
function revise(side: Side, { failure }: Partial<Startup> = {}): Stage | undefined {
  const spec = failure && side.service(failure.service)?.spec;
  const next = spec && nextGuess(spec, failure);
  if (!spec || !next) return undefined;
  Object.assign(spec, next);
  return failure?.stage;
}
