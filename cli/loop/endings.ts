import { RunError } from "../../crds/verdict.ts";
import { plural } from "../../lib/text.ts";
import type { Standing } from "./ledger.ts";
import type { Ending, Round } from "./result.ts";
import { exitWords } from "./words.ts";

/** A shell's codes for a command that it cannot find or run. */
const cannotRun = [126, 127];

/** Nothing while there is something for the command to do. */
export function endingAt({ report, unresolved, waiver }: Standing, rounds: number): Ending | undefined {
  const { verdict, score, summary, ran } = report;
  if (waiver === "findings dismissed")
    return { outcome: "NothingToFix", summary: `The check passes only since its findings are dismissed. ${summary}` };
  if (unresolved.length > 0 || (verdict !== "Passed" && verdict !== "Skipped")) return undefined;
  if (score === 5) {
    const after = rounds > 0 ? `5/5 after ${plural(rounds, "round")}.` : "There was nothing to fix.";
    const isUndone = rounds > 0 && verdict === "Skipped";
    const undone = "The app's code is as base has it again, so no change to it is left.";
    return { outcome: "Passed", summary: `${after} ${isUndone ? undone : summary}` };
  }
  if (ran.workflows.some(({ head, waived }) => head !== "passed" && !waived)) return undefined;
  return {
    outcome: "NothingToFix",
    summary: `It stays at ${score}/5, for a reason that no fix can change. ${summary}`,
  };
}

/** The ways in which a round ends the loop. */
export const endings = {
  unchanged({ number, command }: Round, previous: Round | undefined): Ending {
    const code = command?.exitCode ?? 0;
    if (cannotRun.includes(code))
      throw new RunError("BadUsage", `The shell could not find or run the command of --fix-with (exit code ${code}).`);
    const summary = [`Round ${number} changed nothing.`, exitWords(command)].filter(Boolean).join(" ");
    return { outcome: previous?.outcome === "refused" ? "Refused" : "NoChange", summary };
  },
  repeated: ({ number }: Round): Ending => ({
    outcome: "WentInCircles",
    summary: `Round ${number} only went back to files that were tried before.`,
  }),
  refused: ({ number, reasons }: Round): Ending => ({
    outcome: "Refused",
    summary: `Round ${number} does not count as a fix. ${reasons[0]}`,
  }),
  uncommitted: ({ number }: Round): Ending => ({
    outcome: "NotCommitted",
    summary: `The edits of round ${number} are in the working tree. Commit them, and start again.`,
  }),
  outOfRounds: (rounds: number): Ending => ({
    outcome: "OutOfRounds",
    summary: `It is not at 5/5 with nothing unresolved after ${plural(rounds, "round")}.`,
  }),
};
