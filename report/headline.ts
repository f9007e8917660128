import type { Finding, Report } from "../crds/report.ts";
import { oneLine } from "../lib/text.ts";

/** The verdict and its reason on one line of plain text. */
export function headline(report: Report): string {
  return oneLine(`${report.verdict}: ${report.summary}`);
}

export const shortSha = (sha: string): string => sha.slice(0, 7);

export function replayCounts({ replays: { head, base } }: Finding): string {
  return `head ${head.failed}/${head.total}, base ${base.failed}/${base.total}`;
}

export const attributionWords: Record<Finding["attribution"], string> = {
  introduced: "Introduced by this change",
  preexisting: "Also fails on base",
  fixed: "Fixed by this change",
  flaky: "Too unsteady to tell",
  unattributed: "Not attributed",
};

export function isolationWords({ isolation }: Report): string | undefined {
  if (!isolation) return undefined;
  if (!isolation.isolated) return "not isolated: the app ran with your user's access to files and the network";
  return isolation.method === "cluster" ? "isolated by a checked network policy" : "isolated by bubblewrap";
}
