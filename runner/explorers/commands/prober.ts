import type { RunStep } from "../../../crds/step.ts";
import { isDeliberate, showsStack } from "../../checks/crash.ts";
import type { Change } from "../change.ts";
import type { Tour } from "../explorer.ts";
import { type Command, callStep, type Program, preparations, shellStep } from "./command.ts";
import { blamesTheCall, isProgrammingError, isSlip, newPhraseIn } from "./messages.ts";
import { errorOf, hasEndedWell, type Outcome, type Result, resultOf } from "./outcome.ts";

export interface Manner {
  /** It uses a subcommand or an option that only head has, so base cannot show how it should behave. */
  isNew?: boolean;
  /** The same command without its new options, which base can run. */
  withoutNew?: Command;
  /** Its values may be nonsense to the program. */
  isGuess?: boolean;
  /** It has a value that is odd on purpose, or one made up for an option that base cannot vouch for. */
  isWild?: boolean;
  /** For a form that the program may not know. Nothing counts unless base's result shows that it does. */
  isUnderstood?: (base: Result) => boolean;
  mayNotEnd?: boolean;
  /** Later commands build on it. */
  isKept?: boolean;
  watchesFiles?: boolean;
}

/** A replay may need all that ran since the kept data was made, so the data is made anew after this many commands. */
const maxOnKeptData = 15;
const stamp = '"$TMPDIR/started"';
const listWritten = `find . \\( -name node_modules -o -name __pycache__ -o -name .git -o -name '*venv' \\) -prune -o -type f -newer ${stamp} -size +0 -print | sort | head -50`;

/** Runs a program's commands on both sides, and keeps the data that they build on in place. */
export class Prober {
  readonly #tour: Tour;
  readonly #program: Program;
  readonly #change: Change;
  readonly #changeThrows: boolean;
  /** One of these behind a new option is an old fault. */
  readonly #errorsOfBase = new Set<string>();
  #kept: RunStep[] = [];
  #state: "in place" | "being built" | "lost" = "lost";
  #hasTimeout: boolean | undefined;
  #usualMs = 0;
  #sinceKept = 0;

  constructor(tour: Tour, program: Program, change: Change) {
    this.#tour = tour;
    this.#program = program;
    this.#change = change;
    this.#changeThrows = change.files.some(
      ({ isInert, added }) => !isInert && added.some(({ text }) => /\b(throw|raise|panic)\b/.test(text)),
    );
  }

  /** The next command starts from fresh data, and these steps. */
  startFrom(steps: RunStep[] = []): void {
    this.#kept = steps;
    this.#state = "lost";
  }

  get kept(): RunStep[] {
    return this.#kept;
  }

  /**
   * The tour takes every stack trace and every missed deadline for a failure. Where neither need be one, the command is
   * first rehearsed in a form that allows both, and is run in earnest only if what it did looks like a fault.
   */
  async run(command: Command, manner: Manner = {}): Promise<Outcome> {
    const call = callStep(this.#program, command);
    const mayNotEnd = manner.mayNotEnd || manner.isNew;
    if (!mayNotEnd && !manner.isGuess && !this.#changeThrows) return this.#perform(command, call, manner);
    const rehearsal = {
      ...call,
      ...(mayNotEnd && (await this.#cutShort(call))),
      expect: { exitCode: this.#program.crashCode },
    };
    const outcome = await this.#perform(command, rehearsal, manner);
    if (!this.#looksLikeFault(outcome, manner)) return outcome;
    if (manner.withoutNew) await this.run(manner.withoutNew, { isGuess: true });
    if (manner.isNew && this.#errorsOfBase.has(errorOf(outcome.head))) return outcome;
    this.startFrom(manner.isKept ? outcome.before : this.#kept);
    return this.#perform(command, call, manner);
  }

  #looksLikeFault({ base, head, failed }: Outcome, { isNew, isGuess, isWild, isUnderstood }: Manner): boolean {
    if (failed.head || isUnderstood?.(base) === false) return false;
    if (head.code === undefined) return base.code === 0 && !isNew;
    if (head.code !== this.#program.crashCode || !showsStack(head.stderr) || showsStack(base.stderr)) return false;
    if (isDeliberate(head.stderr) && newPhraseIn(head.stderr, base.stderr, this.#change)) return false;
    if (!isNew || isSlip(head.stderr)) return true;
    return isProgrammingError(head.stderr) ? !isWild : !isGuess && !blamesTheCall(head.stderr);
  }

  async #cutShort({ run }: RunStep): Promise<Pick<RunStep, "run" | "timeout">> {
    if (this.#hasTimeout === undefined) {
      this.#tour.begin("look for the timeout command");
      const { head } = await this.#tour.perform(shellStep(this.#program, "command -v timeout"));
      this.#hasTimeout = head.command?.exit?.code === 0;
    }
    const seconds = this.#usualMs === 0 ? 5 : Math.min(8, Math.ceil(1 + (3 * this.#usualMs) / 1000));
    if (!this.#hasTimeout) return { run, timeout: `${seconds}s` };
    return { run: `${/^\w+=/.test(run) ? `timeout ${seconds} env` : `timeout ${seconds}`} ${run}` };
  }

  async #perform(command: Command, step: RunStep, { isKept, watchesFiles }: Manner): Promise<Outcome> {
    const tour = this.#tour;
    const writes = preparations(this.#program, command);
    const before = [...this.#kept, ...writes];
    const call = callStep(this.#program, command);
    if (this.#state === "lost") tour.restart();
    if (this.#state !== "being built")
      tour.begin(`run ${[this.#program.name, ...command.args].join(" ").slice(0, 80)}`);
    for (const earlier of this.#state === "lost" ? before : writes) await tour.perform(earlier);

    if (watchesFiles) await tour.perform(shellStep(this.#program, `touch ${stamp}`));
    const seen = await tour.perform(step);
    const listing =
      watchesFiles && !seen.isFatal ? await tour.perform(shellStep(this.#program, listWritten)) : undefined;
    const [base, head] = [resultOf(seen, listing, "base"), resultOf(seen, listing, "head")];

    if (showsStack(base.stderr)) this.#errorsOfBase.add(errorOf(base));
    if (base.code !== undefined && this.#usualMs === 0) this.#usualMs = seen.base.durationMs + 1;
    if (isKept && !seen.isFatal && [base.code, head.code].includes(0) && hasEndedWell(base) && hasEndedWell(head)) {
      this.#kept = [...before, call];
    }
    this.#sinceKept = isKept || this.#state === "lost" ? 0 : this.#sinceKept + 1;
    const isWorn = this.#kept.length > 0 && (seen.isFatal || this.#sinceKept >= maxOnKeptData);
    this.#state = isWorn ? "lost" : isKept && !seen.isFatal ? "being built" : "in place";
    return { command, before, call, base, head, failed: seen.failed, reachedMore: seen.reachedMore };
  }
}
