import { shorten } from "../../lib/text.ts";
import { nextGuess, type Revision } from "../project/detect/guesses.ts";
import type { Side, Startup } from "../side/side.ts";
import { bringUp } from "./sides.ts";

/**
 * Brings sides up. A detected command that fails on all of them is taken for a wrong guess, and the next is tried. When
 * none works, the first guess and its failure stand, since they are the likeliest to tell what the project needs.
 */
export async function bringUpGuessing(sides: Side[]): Promise<Startup[]> {
  const first = await Promise.all(sides.map((side) => bringUp(side)));
  const specs = sides.flatMap((side) => side.services.map(({ spec }) => spec));
  const original = specs.map(({ commands, listens, guessed }): Revision => ({ commands, listens, guessed }));

  let startups = first;
  while (startups.every(({ failure }) => failure)) {
    const stages = sides.map((side, index) => revise(side, startups[index]));
    if (stages.includes(undefined)) {
      for (const [index, spec] of specs.entries()) Object.assign(spec, original[index]);
      return first;
    }
    startups = await Promise.all(sides.map((side, index) => bringUp(side, stages[index])));
  }
  return startups;
}

/** Changes the spec in place, since explorers and the report hold it too. Gives the stage to go on from. */
function revise(side: Side, { failure }: Partial<Startup> = {}) {
  const spec = failure && side.service(failure.service)?.spec;
  const next = spec && nextGuess(spec, failure);
  if (!failure || !spec || !next?.guessed) return undefined;
  const reason = `"${shorten(failure.command, 200)}": it ${failure.what} on both sides.`;
  Object.assign(spec, next, { guessed: { ...next.guessed, leftOut: [...next.guessed.leftOut, reason] } });
  return failure.stage;
}
