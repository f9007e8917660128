import type { Dismissal } from "../../crds/pull-request-run.ts";
import type { Finding, Report } from "../../crds/report.ts";
import type { Verdict } from "../../crds/verdict.ts";
import { paragraphs, plural } from "../../lib/text.ts";
import { fit } from "../fit.ts";
import { investigationOf, isWeighty, pageFile, triedAnything, weightiestFirst } from "../select.ts";
import { runFacts, shortSha, verdictRider } from "../words.ts";
import { whatRan } from "./account.ts";
import { agentProblems, highlight, investigationsFold, suggestedConfig } from "./agents.ts";
import { differenceSections } from "./differences.ts";
import { findingSection } from "./finding.ts";
import type { FixOptions } from "./fix.ts";
import { earlierFindings, type Known, standingOf, tally } from "./history.ts";
import { impactFold } from "./impact.ts";
import { bullets, code, codeBlock, type EvidenceLinks, type EvidenceUrl, folded, prose } from "./markup.ts";
import { guardsFold } from "./memory.ts";
import { dismissedNotesFold, reviewerNotes } from "./notes.ts";

/** Below GitHub's 65536, with room for a marker. */
const maxLength = 60_000;
/** For the folds around findings, and the lines that count what did not fit. */
const roomForCounts = 500;
/** What findings must leave for the parts after them. */
const middleShare = 15_000;

/** More would be a wall of text. */
const maxUnfoldedFindings = 3;

export interface CommentOptions extends EvidenceLinks, FixOptions {
  previewUrl?: string;
  /** What this commit and earlier ones introduced. */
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
    "`/trialrun dismiss ID REASON` stops a finding from failing the check, or a note from coming back.",
    "`/trialrun remember TEXT` adds a rule, `/trialrun rules` lists what was learned, and `/trialrun forget ID` removes it.",
  ]),
);

/** The verdict and the proof come first, then what else a reviewer should read. The rest is folded. */
export function renderComment(report: Report, options: CommentOptions = {}): string {
  const { history = [] } = options;
  const top = paragraphs([opening(report, options), suggestedConfig(report, options)]);
  const bottom = paragraphs([options.takesCommands && commands, footer(report, options.evidenceUrl)]);
  const [prominent, ordinary] = differenceSections(report);
  const middle = [
    agentProblems(report),
    prominent,
    reviewerNotes(report, "read"),
    reviewerNotes(report, "production"),
    highlight(report, options),
    triedAnything(report) && `**Reach:** ${prose(report.reach.summary)}`,
    earlierFindings(report, history),
    guardsFold(report),
    dismissedNotesFold(report),
    investigationsFold(report, options),
    impactFold(report),
    ordinary,
    whatRan(report),
  ].filter((part) => typeof part === "string");

  // The top and the bottom have bounds of their own. The findings take what is left, but for a share of the middle's.
  const room = maxLength - top.length - bottom.length - roomForCounts;
  const findings = findingSections(report, options, room - Math.min(paragraphs(middle).length, middleShare));
  const { shown, omitted } = fit(middle, { room: room - findings.length }, String);
  const more = omitted > 0 && `${plural(omitted, "more section")} did not fit here. The report has them all.`;
  return paragraphs([top, findings, ...shown, more, bottom]);
}

function opening(report: Report, { evidenceUrl, previewUrl, history = [], waiver }: CommentOptions): string {
  const [summary = "", ...details] = report.summary.split("\n");
  const pageLink = evidenceUrl && triedAnything(report) && `[See the evidence](${evidenceUrl(pageFile)})`;
  return paragraphs([
    `### ${marks[report.verdict]} Trialrun: ${report.verdict}${verdictRider(report)}${waiver ? ` (${waiver})` : ""}`,
    [prose(summary, 1000), tally(report, history), pageLink, previewUrl && `[Open the preview](${previewUrl})`]
      .filter(Boolean)
      .join(" · "),
    details.length > 0 && codeBlock(details.join("\n"), 5000),
  ]);
}

function findingSections(report: Report, options: CommentOptions, room: number): string {
  const { history = [], dismissed = [] } = options;
  const dismissalOf = ({ id }: Finding) => dismissed.find((dismissal) => dismissal.id === id);
  const stands = (finding: Finding) => isWeighty(finding) && !dismissalOf(finding);
  const ordered = weightiestFirst(report.findings).sort((a, b) => Number(stands(b)) - Number(stands(a)));
  const section = (finding: Finding) =>
    findingSection(finding, {
      ...options,
      investigation: investigationOf(finding, report),
      standing: standingOf(finding, report, history),
      dismissal: dismissalOf(finding),
    });
  const whole = fit(ordered, { room }, section);
  // A first finding that is too large by itself must not leave the comment without any proof.
  const { shown, omitted } =
    whole.shown.length > 0
      ? whole
      : fit(ordered, { room }, (finding) => `${section(barest(finding))}\n\n${cutFinding}`);
  const standing = ordered.filter(stands);
  const blocking = standing.filter((finding) => finding.blocking).length;
  return paragraphs([
    ...firstUnfolded(shown.slice(0, blocking), "more blocking finding"),
    ...firstUnfolded(shown.slice(blocking, standing.length), "more non-blocking finding"),
    ...shown.slice(standing.length),
    omitted > 0 && `${plural(omitted, "more finding")} did not fit here. The report has them all.`,
  ]);
}

const cutFinding = "The rest of this finding did not fit here.";

const barest = (finding: Finding): Finding => ({
  ...finding,
  ...{ log: undefined, curl: undefined, fix: undefined, diagnosis: undefined, alsoSeen: [], steps: [], evidence: [] },
});

function firstUnfolded(sections: string[], noun: string): string[] {
  const surplus = sections.slice(maxUnfoldedFindings);
  const fold = surplus.length > 0 ? [folded(plural(surplus.length, noun), paragraphs(surplus))] : [];
  return [...sections.slice(0, maxUnfoldedFindings), ...fold];
}

function footer(report: Report, evidenceUrl: EvidenceUrl | undefined): string {
  const { head, base } = report;
  const parts = [
    head.sha && `head ${code(shortSha(head.sha))}`,
    base.sha && `base ${code(shortSha(base.sha))}`,
    ...runFacts(report),
    evidenceUrl && `[report](${evidenceUrl("report.json")})`,
  ];
  return `<sub>${parts.filter(Boolean).join(" · ")}</sub>`;
}
