// The phrases that every format shares. Some hold text from the branch, which each format escapes in its own way.

import type { Finding, Location, Outcome, Place, Report, WorkflowRun } from "../crds/report.ts";
import type { Step } from "../crds/step.ts";
import { describeStep } from "../crds/step-text.ts";
import { formatDuration } from "../lib/duration.ts";
import { shellWord } from "../lib/shell.ts";
import { plural } from "../lib/text.ts";
import { isConfirmedAlone, isReview, needsJudging, sidesOf } from "./select.ts";

export const shortSha = (sha: string): string => sha.slice(0, 7);

const attributions: Record<Finding["attribution"], string> = {
  introduced: "Introduced by this change",
  preexisting: "Also fails on base",
  fixed: "Fixed by this change",
  flaky: "Too unsteady to tell",
  unattributed: "Not attributed",
};

export const attributionWords = (finding: Finding): string =>
  isConfirmedAlone(finding) ? "Confirmed by replays" : attributions[finding.attribution];

/** The attribution, and for an introduced finding that does not block, that it does not. */
export const blameWords = (finding: Finding): string =>
  attributionWords(finding) +
  (needsJudging(finding) ? ", not blocking" : "") +
  (finding.dismissed && !finding.blocking ? ", dismissed" : "");

/** Follows the verdict, so that nobody stops reading at "Passed". Empty when there is no need. */
export function verdictRider({ verdict, findings }: Report): string {
  const count = findings.filter(needsJudging).length;
  return count > 0 && verdict !== "Failed" ? `, with ${plural(count, "finding")} to check` : "";
}

export const outcomeWords: Record<Outcome, string> = {
  passed: "passed",
  failed: "failed",
  blocked: "blocked",
  "not-run": "not run",
};

/** Such as ["head failed", "base passed"]. */
export const outcomesWords = (run: WorkflowRun, report: Report): string[] =>
  isReview(report) ? [outcomeWords[run.head]] : sidesOf(report).map((side) => `${side} ${outcomeWords[run[side]]}`);

/** Such as "failed on head 5/5, base 0/5". A side that was not replayed has no count. */
export function replayWords({ replays }: Finding): string {
  const counts = (["head", "base"] as const)
    .filter((side) => replays[side].total > 0)
    .map((side) => `${side} ${replays[side].failed}/${replays[side].total}`);
  return counts.length > 0 ? `failed on ${counts.join(", ")}` : "not replayed";
}

export const locationWords = ({ file, line }: Place): string => `${file}:${line}`;

export const locationMethodWords: Record<Location["method"], string> = {
  stack: "from a stack trace",
  reach: "a changed line that ran on the way",
};

export function shrinkingWords({ shrunkFrom, steps }: Finding): string | undefined {
  if (shrunkFrom === undefined) return undefined;
  return shrunkFrom > steps.length ? `shrunk from ${shrunkFrom}` : "input shrunk";
}

export function stepWords(step: Step): string {
  try {
    return describeStep(step);
  } catch {
    // JSON.parse takes deeper nesting than JSON.stringify gives back.
    return "Send a request that is nested too deeply to show";
  }
}

/** The cause of a failure is at the end of a log, so a long one loses its start. */
export function logEnd(log: string, limit: number): string {
  if (log.length <= limit) return log;
  return `[${log.length - limit} earlier characters] …${log.slice(-limit).replace(/^[\uDC00-\uDFFF]/, "")}`;
}

export const replayCommand = (path: string): string => `trialrun replay ${shellWord(path)}`;

export function isolationWords({ isolation }: Report): string | undefined {
  if (!isolation) return undefined;
  if (!isolation.isolated) return "not isolated: the app ran with your user's access to files and the network";
  return isolation.method === "cluster" ? "isolated by a checked network policy" : "isolated by bubblewrap";
}

/** What follows the commits under a verdict. */
export function runFacts(report: Report): (string | false | undefined)[] {
  const { verdict, reason, score, timings } = report;
  return [
    verdict === "Error" ? reason : `score ${score}/5`,
    timings.total !== undefined && formatDuration(timings.total),
    isolationWords(report),
  ];
}

/** Each of `names` that occurs in `seen`, with how often. */
export const countsOf = <Name extends string>(names: readonly Name[], seen: Name[]): [name: Name, count: number][] =>
  names
    .map((name): [Name, number] => [name, seen.filter((one) => one === name).length])
    .filter(([, count]) => count > 0);
