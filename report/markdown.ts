import type { Finding, Report, WorkflowRun } from "../crds/report.ts";
import { describeStep } from "../crds/step-text.ts";
import type { Verdict } from "../crds/verdict.ts";
import { formatDuration } from "../lib/duration.ts";
import { plural } from "../lib/text.ts";
import { attributionWords, isolationWords, replayCounts, shortSha } from "./headline.ts";
import { code, codeBlock, folded, prose } from "./markdown-text.ts";

/** Below GitHub's 65536, with room for a marker. */
const maxLength = 60_000;
const maxRows = 30;

export interface CommentOptions {
  /** Without it the comment has no links, and is complete as text. */
  evidenceUrl?: (path: string) => string;
}

const marks: Record<Verdict, string> = { Passed: "✅", Skipped: "➖", Failed: "❌", Inconclusive: "❔", Error: "⚠️" };

export function renderPendingComment({ headSha }: { headSha: string }): string {
  return `### ⏳ Trialrun is running ${code(shortSha(headSha))}\n\nThis comment will show the result.`;
}

/** The verdict and the proof come first; the rest is folded. */
export function renderComment(report: Report, options: CommentOptions = {}): string {
  const [summary = "", ...details] = report.summary.split("\n");
  const opening = [
    `### ${marks[report.verdict]} Trialrun: ${report.verdict}`,
    prose(summary, 1000),
    details.length > 0 && codeBlock(details.join("\n"), 8000),
  ];
  const closing = [whatRan(report), footer(report, options)];

  let room = maxLength - paragraphs([...opening, ...closing]).length - 200;
  const shown: string[] = [];
  for (const finding of report.findings.toSorted((a, b) => Number(b.blocking) - Number(a.blocking))) {
    const section = findingSection(finding, options);
    room -= section.length + 2;
    if (room < 0) break;
    shown.push(section);
  }
  const omitted = report.findings.length - shown.length;
  const more = omitted > 0 && `${plural(omitted, "more finding")} did not fit here. The report has them all.`;
  return paragraphs([...opening, ...shown, more, ...closing]);
}

const paragraphs = (parts: (string | false | undefined)[]) => parts.filter(Boolean).join("\n\n");

function findingSection(finding: Finding, options: CommentOptions): string {
  const facts = [
    `- **Expected:** ${code(finding.expected)}`,
    `- **Actual:** ${code(finding.actual)}`,
    finding.location && `- **At:** ${code(`${finding.location.file}:${finding.location.line}`)}`,
    `- **${attributionWords[finding.attribution]}:** failed on ${replayCounts(finding)}`,
    finding.caveat && `- ${prose(finding.caveat)}`,
  ];
  const steps = capped(finding.steps.map((step, index) => `${index + 1}. ${code(describeStep(step), 300)}`));
  const body = paragraphs([
    `#### ${prose(finding.title)}`,
    facts.filter(Boolean).join("\n"),
    steps,
    finding.log && folded("What the app printed", codeBlock(finding.log)),
    evidenceLinks(finding, options),
  ]);
  return finding.blocking ? body : folded(`${attributionWords[finding.attribution]} (not blocking)`, body);
}

function evidenceLinks(finding: Finding, { evidenceUrl }: CommentOptions): string | undefined {
  if (!evidenceUrl) return undefined;
  const links = finding.evidence.map(({ kind, side, path }) => `[${side} ${kind}](${evidenceUrl(path)})`);
  return [...links.slice(0, maxRows), `[reproduction](${evidenceUrl(finding.reproduction)})`].join(" · ");
}

function capped(rows: string[]): string {
  const more = rows.length > maxRows ? `\n\nand ${rows.length - maxRows} more` : "";
  return rows.slice(0, maxRows).join("\n") + more;
}

function whatRan({ ran, notReached, notes }: Report): string | undefined {
  const row = ({ name, waived, head, base }: WorkflowRun) =>
    `| ${prose(name, 80)}${waived ? " (expectations waived)" : ""} | ${head} | ${base} |`;
  const hosts = (label: string, list: Report["ran"]["mocks"]) =>
    list.length > 0 &&
    `${label}: ${list
      .slice(0, 10)
      .map(({ host, calls }) => `${code(host, 80)} (${plural(calls, "call")})`)
      .join(", ")}`;
  const body = paragraphs([
    ran.workflows.length > 0 && `| Workflow | Head | Base |\n|---|---|---|\n${capped(ran.workflows.map(row))}`,
    hosts("Mocked", ran.mocks),
    hosts("Downloaded from", ran.downloads),
    notReached.length > 0 &&
      `Not reached:\n\n${capped(notReached.map(({ subject, detail }) => `- ${code(subject, 80)}: ${prose(detail, 150)}`))}`,
    notes.length > 0 && `Notes:\n\n${capped(notes.slice(0, 10).map(({ text }) => `- ${prose(text)}`))}`,
  ]);
  const missed = notReached.length > 0 ? `, ${notReached.length} not reached` : "";
  return body ? folded(`What ran: ${plural(ran.workflows.length, "workflow")}${missed}`, body) : undefined;
}

function footer(report: Report, { evidenceUrl }: CommentOptions): string {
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
