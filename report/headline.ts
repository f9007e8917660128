import type { Report } from "../crds/report.ts";
import { oneLine } from "../lib/text.ts";

/** The verdict and its reason on one line of plain text. */
export function headline(report: Report): string {
  return oneLine(`${report.verdict}: ${report.summary}`);
}
