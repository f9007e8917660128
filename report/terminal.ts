import { styleText } from "node:util";
import type { Difference, Finding, Outcome, Report } from "../crds/report.ts";
import type { Verdict } from "../crds/verdict.ts";
import { formatDuration } from "../lib/duration.ts";
import { oneLine, plural, printable, shorten } from "../lib/text.ts";
import { sortedDifferences, triedAnything } from "./select.ts";
import {
  attributionWords,
  isolationWords,
  locationMethodWords,
  locationWords,
  outcomeWords,
  replayCommand,
  replayWords,
  shortSha,
  shrinkingWords,
  stepWords,
} from "./words.ts";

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

const maxListed = 10;

/** GitHub Actions and Azure Pipelines obey `::name`, `##[name]` and `##vso[name]` in a job's output. */
const ciCommand = /^[^\S\n]*:(?=:)|#(?=#(?:vso)?\[)/gm;

/** The verdict comes last, where a terminal leaves the eye. */
export function renderTerminal(report: Report, { colour, pathOf }: TerminalOptions): string {
  const paint: Paint = (style, text) => (colour ? styleText(style, text, { validateStream: false }) : text);
  const section = (title: string, lines: string[]) =>
    lines.length > 0 ? [paint("bold", title), ...lines.map((line) => `  ${line}`)] : [];

  const workflows = report.ran.workflows.map(({ name, origin, steps, head, base, waived }) => {
    const sides =
      head === "passed" && base === "passed" ? [] : [`head ${outcomeWords[head]}`, `base ${outcomeWords[base]}`];
    const remarks = [
      ...(origin === "explorer" && steps > 2 ? [plural(steps, "step")] : []),
      ...sides,
      ...(waived ? ["expectations waived"] : []),
    ].join(", ");
    return `${paint(...outcomeMarks[head])} ${oneLine(name)}${remarks && paint("dim", ` (${remarks})`)}`;
  });
  const { findings } = report;
  const others = findings.filter(({ blocking }) => !blocking);
  const { prominent, ordinary } = sortedDifferences(report);
  const blocks = [
    section("Workflows", workflows),
    section("Differences from base", listed(ordinary.map(({ title, workflow }) => `${title} (${workflow})`))),
    section(
      "Check that these are meant",
      prominent.slice(0, maxListed).flatMap((one) => prominentLines(one, paint)),
    ),
    section(
      "Findings that do not block",
      others.flatMap((finding) => briefLines(finding, paint, pathOf)),
    ),
    ...findings.filter(({ blocking }) => blocking).map((finding) => fullLines(finding, paint, pathOf)),
    section("Reach", triedAnything(report) ? listed([report.reach.summary]) : []),
    section("Not reached", listed(report.notReached.map(({ subject, detail }) => `${subject}: ${detail}`))),
    section("Notes", listed(report.notes.map(({ text }) => text))),
    verdictLines(report, paint),
  ];
  return blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join("\n"))
    .join("\n\n")
    .replace(ciCommand, "$& ");
}

function listed(texts: string[]): string[] {
  const more = texts.length > maxListed ? [`and ${texts.length - maxListed} more in the report`] : [];
  return [...texts.slice(0, maxListed).map((text) => `- ${shorten(oneLine(text), 600)}`), ...more];
}

const textLines = (text: string | undefined) => (text ? printable(text).trimEnd().split("\n") : []);

/** The bar keeps the branch's text from the start of a line, where it could pass for ours. */
const barred = (lines: string[]) => lines.map((line) => `│ ${line}`);

const quoted = (text: string | undefined) => {
  const lines = textLines(text);
  return lines.length > 1 ? barred(lines) : lines;
};

const field = (paint: Paint, label: string, lines: string[]) =>
  lines.map((line, index) => `  ${paint("dim", (index === 0 ? label : "").padEnd(12))}${line}`);

const attributionLine = (finding: Finding, paint: Paint) =>
  `  ${attributionWords[finding.attribution]}: ${replayWords(finding)} ${paint("dim", `[${finding.id}]`)}`;

/** Even a brief finding has its diagnosis: when neither side starts, nothing blocks and it is all there is to act on. */
const explanationLines = ({ caveat, diagnosis }: Finding, paint: Paint) => [
  ...field(paint, "Caveat", quoted(caveat)),
  ...field(paint, "Cause", quoted(diagnosis?.text)),
  // Without a bar, so that it can be pasted.
  ...field(paint, "Config", textLines(diagnosis?.snippet)),
];

function prominentLines({ title, step, base, head, prominent = "" }: Difference, paint: Paint): string[] {
  return [
    `${paint("yellow", "!")} ${oneLine(title)}`,
    ...field(paint, "At step", [shorten(oneLine(stepWords(step)), 200)]),
    ...field(paint, "Base", [shorten(oneLine(base), 200)]),
    ...field(paint, "Head", [shorten(oneLine(head), 200)]),
    ...field(paint, "No finding", [`since ${oneLine(prominent)}`]),
  ];
}

function briefLines(finding: Finding, paint: Paint, pathOf: TerminalOptions["pathOf"]): string[] {
  const isFixed = finding.attribution === "fixed";
  const last = isFixed ? undefined : finding.steps.at(-1);
  return [
    `${isFixed ? paint("green", "✓") : paint("yellow", "•")} ${oneLine(finding.title)}`,
    attributionLine(finding, paint),
    ...field(paint, "At step", last ? [`${finding.steps.length}. ${oneLine(stepWords(last))}`] : []),
    ...field(paint, "Actual", isFixed ? [] : [shorten(oneLine(finding.actual), 200)]),
    ...explanationLines(finding, paint),
    ...field(
      paint,
      "App output",
      finding.steps.length === 0 && !isFixed ? barred(textLines(finding.log).slice(-5)) : [],
    ),
    ...field(paint, "Replay", isFixed ? [] : [replayCommand(pathOf(finding.reproduction))]),
  ];
}

function fullLines(finding: Finding, paint: Paint, pathOf: TerminalOptions["pathOf"]): string[] {
  const { location, playwrightTest } = finding;
  const files = (kind: string) =>
    finding.evidence.filter((item) => item.kind === kind).map(({ side, path }) => `${pathOf(path)} (${side})`);
  const steps = finding.steps.map((step, index) => `${index + 1}. ${oneLine(stepWords(step))}`);
  const shrinking = shrinkingWords(finding);
  const place =
    location && `${oneLine(locationWords(location))} ${paint("dim", `(${locationMethodWords[location.method]})`)}`;
  return [
    `${paint("red", "✗")} ${paint("bold", oneLine(finding.title))}`,
    attributionLine(finding, paint),
    ...field(paint, "Steps", shrinking ? [...steps, paint("dim", `(${shrinking})`)] : steps),
    ...field(paint, "Expected", quoted(finding.expected)),
    ...field(paint, "Actual", quoted(finding.actual)),
    ...field(paint, "At", place ? [place] : []),
    ...field(paint, "Also in", listed(finding.alsoSeen ?? [])),
    ...field(paint, "App output", barred(textLines(finding.log))),
    ...explanationLines(finding, paint),
    ...field(paint, "Screenshot", files("screenshot")),
    ...field(paint, "Trace", files("trace")),
    ...field(paint, "Log", files("log")),
    ...field(paint, "Test", playwrightTest ? [pathOf(playwrightTest)] : []),
    ...field(paint, "Request", quoted(finding.curl)),
    ...field(paint, "Replay", [replayCommand(pathOf(finding.reproduction))]),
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
