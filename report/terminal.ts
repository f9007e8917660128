import { styleText } from "node:util";
import type { Finding, Outcome, Report } from "../crds/report.ts";
import { describeStep } from "../crds/step-text.ts";
import type { Verdict } from "../crds/verdict.ts";
import { formatDuration } from "../lib/duration.ts";
import { oneLine, printable } from "../lib/text.ts";
import { attributionWords, isolationWords, replayCounts, shortSha } from "./headline.ts";

export interface TerminalOptions {
  colour: boolean;
  /** Turns a path of the report into one that the reader can open. */
  pathOf: (path: string) => string;
}

type Style = "bold" | "dim" | "green" | "red" | "yellow";
type Paint = (style: Style, text: string) => string;

const verdictStyles: Record<Verdict, Style> = {
  Passed: "green",
  Skipped: "green",
  Failed: "red",
  Inconclusive: "yellow",
  Error: "yellow",
};
const outcomeMarks: Record<Outcome, [Style, string]> = {
  passed: ["green", "✓"],
  failed: ["red", "✗"],
  blocked: ["yellow", "?"],
  "not-run": ["dim", "-"],
};

/** The verdict comes last, where a terminal leaves the eye. */
export function renderTerminal(report: Report, { colour, pathOf }: TerminalOptions): string {
  const paint: Paint = (style, text) => (colour ? styleText(style, text, { validateStream: false }) : text);
  const section = (title: string, lines: string[]) =>
    lines.length > 0 ? [paint("bold", title), ...lines.map((line) => `  ${line}`)] : [];

  const workflows = report.ran.workflows.map(({ name, head, base, waived }) => {
    const sides = head === "passed" && base === "passed" ? [] : [`head ${head}`, `base ${base}`];
    const remarks = [...sides, ...(waived ? ["expectations waived"] : [])].join(", ");
    return `${paint(...outcomeMarks[head])} ${oneLine(name)}${remarks && paint("dim", ` (${remarks})`)}`;
  });
  const blocks = [
    section("Workflows", workflows),
    ...report.findings.map((finding) => findingLines(finding, paint, pathOf)),
    section(
      "Not reached",
      report.notReached.map(({ subject, detail }) => oneLine(`${subject}: ${detail}`)),
    ),
    section(
      "Notes",
      report.notes.map(({ text }) => oneLine(text)),
    ),
    verdictLines(report, paint),
  ];
  return blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join("\n"))
    .join("\n\n");
}

function findingLines(finding: Finding, paint: Paint, pathOf: TerminalOptions["pathOf"]): string[] {
  const field = (label: string, lines: string[]) =>
    lines.map((line, index) => `  ${paint("dim", (index === 0 ? label : "").padEnd(12))}${line}`);
  const textLines = (text: string | undefined) => (text ? printable(text).trimEnd().split("\n") : []);
  const files = (kind: string) =>
    finding.evidence.filter((item) => item.kind === kind).map(({ side, path }) => `${pathOf(path)} (${side})`);
  const { location } = finding;
  return [
    `${finding.blocking ? paint("red", "✗") : paint("yellow", "•")} ${paint("bold", oneLine(finding.title))}`,
    `  ${attributionWords[finding.attribution]}: failed on ${replayCounts(finding)} ${paint("dim", `[${finding.id}]`)}`,
    ...textLines(finding.caveat).map((line) => `  ${line}`),
    ...field(
      "Steps",
      finding.steps.map((step, index) => `${index + 1}. ${oneLine(describeStep(step))}`),
    ),
    ...field("Expected", textLines(finding.expected)),
    ...field("Actual", textLines(finding.actual)),
    ...field("At", location ? [oneLine(`${location.file}:${location.line}`)] : []),
    ...field(
      "App output",
      textLines(finding.log).map((line) => `│ ${line}`),
    ),
    ...field("Screenshot", files("screenshot")),
    ...field("Trace", files("trace")),
    ...field("Log", files("log")),
    ...field("Replay file", [pathOf(finding.reproduction)]),
  ];
}

function verdictLines(report: Report, paint: Paint): string[] {
  const [summary = "", ...details] = printable(report.summary).split("\n");
  const commit = (role: "head" | "base") => {
    const { sha, label } = report[role];
    return sha && `${role} ${shortSha(sha)}${label ? ` (${oneLine(label)})` : ""}`;
  };
  const facts = [
    commit("head"),
    commit("base"),
    report.verdict === "Error" ? report.reason : `score ${report.score}/5`,
    report.timings.total !== undefined && formatDuration(report.timings.total),
    isolationWords(report),
  ];
  return [
    `${paint("bold", paint(verdictStyles[report.verdict], report.verdict))}: ${summary}`,
    ...details.map((line) => `  ${line}`),
    paint("dim", facts.filter(Boolean).join(" · ")),
  ];
}
