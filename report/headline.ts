import type { Report } from "../crds/report.ts";
import { oneLine } from "../lib/text.ts";
import { verdictRider } from "./words.ts";

/** The verdict and its reason on one line of plain text. */
export function headline(report: Report): string {
  return oneLine(`${report.verdict}${verdictRider(report)}: ${report.summary}`);
}
