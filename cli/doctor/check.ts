import { messageOf } from "../../lib/text.ts";

export type Outcome =
  { status: "ok"; seen: string } | { status: "warning" | "failure" | "undecided"; seen: string; cure: string };

export type Result = { name: string } & Outcome;

/** By the name that is printed, in the order in which they run. */
export type Checks<Subject> = Record<string, (subject: Subject) => Outcome | Promise<Outcome>>;

export const ok = (seen: string): Outcome => ({ status: "ok", seen });
export const warning = (seen: string, cure: string): Outcome => ({ status: "warning", seen, cure });
export const failure = (seen: string, cure: string): Outcome => ({ status: "failure", seen, cure });
export const undecided = (seen: string, cure: string): Outcome => ({ status: "undecided", seen, cure });

/** Ends a check as undecided, and tells the user what to do about it. */
export class CannotTell extends Error {
  readonly cure: string;

  constructor(seen: string, cure: string) {
    super(seen);
    this.cure = cure;
  }
}

/** A check that throws has not decided, and the others still run. */
export async function* runChecks<Subject>(
  checks: Checks<Subject>,
  subject: Subject,
  signal: AbortSignal,
): AsyncGenerator<Result> {
  for (const [name, check] of Object.entries(checks)) {
    let outcome: Outcome;
    try {
      outcome = await check(subject);
    } catch (error) {
      outcome = undecided(messageOf(error), error instanceof CannotTell ? error.cure : "Mend that, and ask again.");
    }
    signal.throwIfAborted();
    yield { name, ...outcome };
  }
}
