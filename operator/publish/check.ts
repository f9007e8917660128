import type { PullRequestRun, RunStatus } from "../../crds/pull-request-run.ts";
import type { Finding, Report } from "../../crds/report.ts";
import { passes, type Reason, type Verdict } from "../../crds/verdict.ts";
import { oneLine, paragraphs, shorten } from "../../lib/text.ts";
import { headline } from "../../report/headline.ts";
import { code, prose, rows } from "../../report/markdown/markup.ts";
import { isWeighty, weightiestFirst } from "../../report/select.ts";
import { replayWords } from "../../report/words.ts";
import type { Check } from "../github/checks.ts";

/** Only `failure` blames the change. `neutral` would satisfy a required check, so it is not for a doubt. */
const byVerdict: Record<Verdict, Check["state"]> = {
  Passed: "success",
  Skipped: "skipped",
  Failed: "failure",
  Inconclusive: "action_required",
  Error: "action_required",
};
const byReason: Partial<Record<Reason, Check["state"]>> = { TimedOut: "timed_out", Interrupted: "cancelled" };

export const externalIdOf = ({ metadata, status }: PullRequestRun): string => `${metadata.uid}/${status.attempt}`;

/** What the change introduced and nobody has dismissed, blocking ones first. */
export const openFindings = ({ findings }: Report, { dismissed = [] }: RunStatus): Finding[] =>
  weightiestFirst(findings).filter((finding) => isWeighty(finding) && !dismissed.some(({ id }) => id === finding.id));

const standingFindings = (report: Report, status: RunStatus): Finding[] =>
  openFindings(report, status).filter(({ blocking }) => blocking);

/** Why the check passes although the verdict does not. */
export function waiverOf(report: Report, status: RunStatus): string | undefined {
  if (passes(report.verdict)) return undefined;
  const { findings } = report;
  const isCleared = findings.some(({ blocking }) => blocking) && standingFindings(report, status).length === 0;
  // Without its blocking findings, such a run would have been inconclusive.
  if (isCleared && !findings.some(({ attribution }) => attribution === "unattributed")) return "findings dismissed";
  return status.advisory ? "advisory" : undefined;
}

export function verdictCheck(
  report: Report,
  status: RunStatus,
): Pick<Check, "state" | "title" | "summary" | "annotations"> {
  const waiver = waiverOf(report, status);
  const standing = standingFindings(report, status);
  // A summary may have 65535 bytes, and a character takes up to three.
  const list = rows(
    openFindings(report, status),
    { room: 15_000 },
    (finding) =>
      `- ${finding.blocking ? "" : "Not blocking: "}${prose(finding.title)}: ${replayWords(finding)}, ${code(finding.id)}`,
  );
  return {
    state: waiver ? "neutral" : (byReason[report.reason] ?? byVerdict[report.verdict]),
    title: (waiver ? `(${waiver}) ` : "") + headline(report),
    summary: paragraphs([prose(report.summary, 1000), list, "The comment on the pull request has the details."]),
    annotations: standing.flatMap(({ location, title, expected, actual }) => {
      const message = `Expected: ${shorten(oneLine(expected), 1000)}\nActual: ${shorten(oneLine(actual), 1000)}`;
      return location ? { path: location.file, line: location.line, title: oneLine(title), message } : [];
    }),
  };
}
