import { nextGuess, nextGuessForHead, type Revision } from "../../project/detect/guesses.ts";
import type { StageFailure } from "../../side/service.ts";
import type { Side, Startup } from "../../side/side.ts";
import { bringUp } from "./bring-up.ts";

interface Attempt {
  side: Side;
  startup: Startup;
}

/** Changes the specs of the sides that should try again, and gives those sides. */
type Reviser = () => Attempt[];

/**
 * Brings both sides up. A detected command that fails on both is taken for a wrong guess, and so is one that was
 * detected on head alone.
 */
export async function bringUpGuessing(sides: { head: Side; base: Side }): Promise<{ head: Startup; base: Startup }> {
  const [head, base] = await Promise.all([attemptOn(sides.head), attemptOn(sides.base)]);
  await guessUntilOneIsUp([head, base], () => {
    // A stage that only head fails may be the change's fault, so base must show its way first.
    const failAlike = head.startup.failure?.stage === base.startup.failure?.stage;
    return revise(failAlike ? [head, base] : [base], nextGuess);
  });
  if (!base.startup.failure) {
    const guess: Guesser = (spec, failure) => nextGuessForHead(spec, base.side.service(failure.service)?.spec, failure);
    await guessUntilOneIsUp([head], () => revise([head], guess));
  }
  return { head: head.startup, base: base.startup };
}

export async function bringUpAlone(side: Side): Promise<Startup> {
  const attempt = await attemptOn(side);
  await guessUntilOneIsUp([attempt], () => revise([attempt], nextGuess));
  return attempt.startup;
}

const attemptOn = async (side: Side): Promise<Attempt> => ({ side, startup: await bringUp(side) });

/** When no guess works, the first and its failure stand, since they are the likeliest to tell what the project needs. */
async function guessUntilOneIsUp(attempts: Attempt[], reviseSome: Reviser): Promise<void> {
  const specs = attempts.flatMap(({ side }) => side.services.map(({ spec }) => spec));
  const originals = [...attempts, ...specs].map((target) => [target, { ...target }] as const);
  while (attempts.every(({ startup }) => startup.failure)) {
    const revised = reviseSome();
    if (revised.length === 0) {
      for (const [target, original] of originals) Object.assign(target, original);
      return;
    }
    await Promise.all(
      revised.map(async (attempt) => {
        attempt.startup = await bringUp(attempt.side, attempt.startup.failure?.stage);
      }),
    );
  }
}

type Guesser = (spec: Revision, failure: StageFailure) => Revision | undefined;

/** All of them or none. A spec changes in place, since explorers and the report hold it too. */
function revise(attempts: Attempt[], guess: Guesser): Attempt[] {
  const revisions = attempts.flatMap(({ side, startup: { failure } }) => {
    const spec = failure && side.service(failure.service)?.spec;
    const next = spec && guess(spec, failure);
    return next ? [{ spec, next }] : [];
  });
  if (revisions.length < attempts.length) return [];
  for (const { spec, next } of revisions) Object.assign(spec, next);
  return attempts;
}
