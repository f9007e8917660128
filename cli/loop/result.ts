import type { Recheck, Report } from "../../crds/report.ts";
import type { FixerExit } from "./fixer.ts";

/** Each way in which a loop ends, with its exit code. */
export const outcomes = {
  Passed: 0,
  NothingToFix: 1,
  NoChange: 1,
  WentInCircles: 1,
  Refused: 1,
  NotCommitted: 1,
  OutOfRounds: 1,
  Error: 3,
} as const;

export interface Ending {
  outcome: keyof typeof outcomes;
  summary: string;
}

export interface Issue {
  id: string;
  title: string;
}

export interface Round {
  number: number;
  /** `refused`, `repeated` and `interrupted` rounds were taken back. */
  outcome: "committed" | "uncommitted" | "unchanged" | "refused" | "repeated" | "interrupted";
  command?: FixerExit;
  files: string[];
  /** Why it was refused or not committed, a sentence each. */
  reasons: string[];
  replays: (Issue & Pick<Recheck, "result">)[];
  commit?: string;
  /** Where work that was taken back is. */
  kept?: { ref: string; patch: string };
  /** Of the run after it. */
  score?: number;
}

/** What `--json` prints, and loop.json holds. */
export interface LoopResult extends Ending {
  version: 1;
  rounds: Round[];
  unresolved: Issue[];
  /** Refs that hold the uncommitted work that was there before each round. */
  savedWork: string[];
  /** The last commit that the cluster was asked about. */
  pushed?: string;
  out?: string;
  /** The last one that counts. */
  report?: Report;
}
