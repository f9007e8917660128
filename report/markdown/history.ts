import type { Finding, FindingKind, Report } from "../../crds/report.ts";
import { isWeighty } from "../select.ts";
import { shortSha } from "../words.ts";
import { code, folded, prose, rows } from "./markup.ts";

/** A finding that some commit of the pull request introduced. */
export interface Known {
  id: string;
  kind: FindingKind;
  title: string;
  /** The first commit that had it. */
  foundIn: string;
  /** The commit on which its replay passed. */
  fixedIn?: string;
}

export function standingOf(finding: Finding, { head }: Report, history: Known[]) {
  const known = isWeighty(finding) ? history.find(({ id }) => id === finding.id) : undefined;
  return known && (known.foundIn === head.sha ? "New" : "Still open");
}

/** Such as "1 new, 2 fixed". Empty for a pull request's first findings, which are all new. */
export function tally(report: Report, history: Known[]): string {
  if (history.every(({ foundIn }) => foundIn === report.head.sha)) return "";
  const standings = report.findings.map((finding) => standingOf(finding, report, history));
  const counts = {
    new: standings.filter((standing) => standing === "New").length,
    "still open": standings.filter((standing) => standing === "Still open").length,
    fixed: history.filter(({ fixedIn }) => fixedIn).length,
  };
  return Object.entries(counts)
    .flatMap(([name, count]) => (count > 0 ? [`**${count} ${name}**`] : []))
    .join(", ");
}

/** What became of those that this report does not have. */
export function earlierFindings({ findings, rechecked = [] }: Report, history: Known[]): string | false {
  const fate = ({ id, fixedIn }: Known) => {
    if (fixedIn) return `✅ Fixed in ${code(shortSha(fixedIn))}, where its replay passed`;
    const { result } = rechecked.find((each) => each.id === id) ?? {};
    if (result === "failed") return "Its steps still fail, but not as a finding of this run";
    return result === "blocked" ? "Not found again, but its replay was blocked" : "Not found again, and not replayed";
  };
  const gone = history.filter(({ id }) => !findings.some((each) => each.id === id && each.attribution !== "fixed"));
  const list = rows(gone, { room: 4000 }, (known) => `- ${fate(known)}: ${prose(known.title, 200)}`);
  return gone.length > 0 && folded(`Earlier findings: ${gone.length}`, list);
}
