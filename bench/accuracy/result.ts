import type { Report } from "../../crds/report.ts";
import type { Change } from "./corpus.ts";

export interface Result {
  change: Change;
  report: Report;
}

export type Outcome = "caught" | "difference" | "missed" | "passed" | "false alarm" | "inconclusive" | "error";

export function outcomeOf({ change, report }: Result): Outcome {
  if (report.verdict === "Error") return "error";
  if (!change.isFaulty && report.verdict === "Failed") return "false alarm";
  if (report.verdict === "Failed" && report.findings.some((finding) => finding.blocking)) return "caught";
  if (report.verdict === "Inconclusive") return "inconclusive";
  if (!change.isFaulty) return "passed";
  return report.differences.some((difference) => difference.prominent) ? "difference" : "missed";
}

export const withOutcome = (results: Result[], ...outcomes: Outcome[]): Result[] =>
  results.filter((result) => outcomes.includes(outcomeOf(result)));

export const secondsOf = ({ report }: Result): number => (report.timings.total ?? 0) / 1000;

/** The model was asked and never answered, so the report does not measure it. */
export const lacksModel = ({ agents }: Report): boolean =>
  agents !== undefined && agents.problems.length > 0 && agents.usage.outputTokens === 0;

export const requiredRecallPercent = 85;

export function meetsTarget(results: Result[]): boolean {
  const faulty = results.filter(({ change }) => change.isFaulty).length;
  const caught = withOutcome(results, "caught").length;
  if (results.some(({ report }) => lacksModel(report))) return false;
  return caught * 100 >= faulty * requiredRecallPercent && withOutcome(results, "false alarm").length === 0;
}
