import type { Dismissal } from "../crds/pull-request-run.ts";
import type { Difference, Finding, Report, WorkflowRun } from "../crds/report.ts";
import type { Verdict } from "../crds/verdict.ts";
import { formatDuration } from "../lib/duration.ts";
import { plural } from "../lib/text.ts";
import { fit } from "./fit.ts";
import { type EvidenceUrl, type FindingOptions, findingSection } from "./markdown-finding.ts";
import { earlierFindings, type Known, standingOf, tally } from "./markdown-history.ts";
import { bullets, code, codeBlock, folded, paragraphs, prose, rows, series } from "./markdown-text.ts";
import { blockingFirst, pageFile, sortedDifferences, triedAnything } from "./select.ts";
import { isolationWords, outcomeWords, shortSha } from "./words.ts";

/** Below GitHub's 65536, with room for a marker. */
const maxLength = 60_000;

/** More would be a wall of text. */
const maxUnfoldedFindings = 3;

export interface CommentOptions extends Pick<FindingOptions, "evidenceUrl" | "imageUrl"> {
  previewUrl?: string;
  /** The blocking findings of this commit and of earlier ones. */
  history?: Known[];
  dismissed?: Dismissal[];
  /** Why the check passes although the verdict does not. */
  waiver?: string;
  takesCommands?: boolean;
}

const marks: Record<Verdict, string> = { Passed: "✅", Skipped: "➖", Failed: "❌", Inconclusive: "❔", Error: "⚠️" };

const commands = folded(
  "Commands, for people with write permission",
  bullets([
    "`/trialrun` runs this commit again.",
    "`/trialrun keep 2h` leaves it up to be opened.",
    "`/trialrun dismiss ID REASON` stops a finding from failing the check.",
  ]),
);

/** The verdict and the proof come first; the rest is folded. */
export function renderComment(report: Report, options: CommentOptions = {}): string {
  const { evidenceUrl, imageUrl, previewUrl, history = [], dismissed = [], waiver } = options;
  const [summary = "", ...details] = report.summary.split("\n");
  const pageLink = evidenceUrl && triedAnything(report) && `[See the evidence](${evidenceUrl(pageFile)})`;
  const opening = [
    `### ${marks[report.verdict]} Trialrun: ${report.verdict}${waiver ? ` (${waiver})` : ""}`,
    [prose(summary, 1000), tally(report, history), pageLink, previewUrl && `[Open the preview](${previewUrl})`]
      .filter(Boolean)
      .join(" · "),
    details.length > 0 && codeBlock(details.join("\n"), 5000),
  ];
  const [prominent, ordinary] = differences(report);
  const closing = [
    earlierFindings(report, history),
    prominent,
    triedAnything(report) && `**Reach:** ${prose(report.reach.summary)}`,
    ordinary,
    whatRan(report),
    options.takesCommands && commands,
    footer(report, evidenceUrl),
  ];

  // Each part above has a bound of its own, and together they leave room. The findings take it.
  const room = maxLength - paragraphs([...opening, ...closing]).length - 300;
  const dismissalOf = ({ id }: Finding) => dismissed.find((dismissal) => dismissal.id === id);
  const stands = (finding: Finding) => finding.blocking && !dismissalOf(finding);
  const ordered = blockingFirst(report.findings).sort((a, b) => Number(stands(b)) - Number(stands(a)));
  const { shown, omitted } = fit(ordered, { room }, (finding) =>
    findingSection(finding, {
      evidenceUrl,
      imageUrl,
      standing: standingOf(finding, report, history),
      dismissal: dismissalOf(finding),
    }),
  );
  const surplus = shown.slice(maxUnfoldedFindings, ordered.filter(stands).length);
  if (surplus.length > 0) {
    const fold = folded(plural(surplus.length, "more blocking finding"), paragraphs(surplus));
    shown.splice(maxUnfoldedFindings, surplus.length, fold);
  }
  const more = omitted > 0 && `${plural(omitted, "more finding")} did not fit here. The report has them all.`;
  return paragraphs([...opening, ...shown, more, ...closing]);
}

function differenceRow({ title, workflow, base, head, prominent }: Difference): string {
  const side = (name: string, text: string) => (text ? `\n  - ${name}: ${code(text, 160)}` : "");
  const excuse = prominent ? `\n  - not blocking, since ${prose(prominent, 200)}` : "";
  return `- ${prose(title, 200)} (in ${code(workflow, 80)})${side("base", base)}${side("head", head)}${excuse}`;
}

function differences(report: Report): (string | false)[] {
  const { prominent, ordinary } = sortedDifferences(report);
  return [
    prominent.length > 0 && `**Check that these are meant:**\n\n${rows(prominent, { room: 4000 }, differenceRow)}`,
    ordinary.length > 0 &&
      folded(
        `${plural(ordinary.length, "difference")} from base (not blocking)`,
        rows(ordinary, { room: 5000 }, differenceRow),
      ),
  ];
}

function whatRan({ ran, notReached, notes }: Report): string | undefined {
  const row = ({ name, waived, head, base }: WorkflowRun) =>
    `| ${prose(name, 80)}${waived ? " (expectations waived)" : ""} | ${outcomeWords[head]} | ${outcomeWords[base]} |`;
  const hosts = (label: string, list: Report["ran"]["mocks"]) =>
    list.length > 0 &&
    `${label}: ${series(list, 600, ({ host, calls }) => `${code(host, 80)} (${plural(calls, "call")})`)}`;
  const workflows = rows(ran.workflows, { room: 3000, isVital: ({ head }) => head !== "passed" }, row);
  const gaps = rows(
    notReached,
    { room: 3000 },
    ({ subject, detail }) => `- ${code(subject, 80)}: ${prose(detail, 150)}`,
  );
  const body = paragraphs([
    workflows && `| Workflow | Head | Base |\n|---|---|---|\n${workflows}`,
    hosts("Mocked", ran.mocks),
    hosts("Downloaded from", ran.downloads),
    gaps && `Not reached:\n\n${gaps}`,
    notes.length > 0 && `Notes:\n\n${rows(notes, { room: 2000 }, ({ text }) => `- ${prose(text)}`)}`,
  ]);
  const missed = notReached.length > 0 ? `, ${notReached.length} not reached` : "";
  return body ? folded(`What ran: ${plural(ran.workflows.length, "workflow")}${missed}`, body) : undefined;
}

function footer(report: Report, evidenceUrl: EvidenceUrl | undefined): string {
  const { head, base, timings } = report;
  const parts = [
    head.sha && `head ${code(shortSha(head.sha))}`,
    base.sha && `base ${code(shortSha(base.sha))}`,
    report.verdict === "Error" ? report.reason : `score ${report.score}/5`,
    timings.total !== undefined && formatDuration(timings.total),
    isolationWords(report),
    evidenceUrl && `[report](${evidenceUrl("report.json")})`,
  ];
  return `<sub>${parts.filter(Boolean).join(" · ")}</sub>`;
}
