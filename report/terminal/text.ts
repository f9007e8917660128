import { styleText } from "node:util";
import type { Difference, Outcome, Report } from "../../crds/report.ts";
import type { Verdict } from "../../crds/verdict.ts";
import { joinBlocks, oneLine, plural, printable, withoutCiCommands } from "../../lib/text.ts";
import type { Patches } from "../patches.ts";
import { investigationOf, isWeighty, sidesOf, sortedDifferences, triedAnything, weightiestFirst } from "../select.ts";
import { outcomesWords, runFacts, shortSha, stepWords, verdictRider } from "../words.ts";
import { briefLines, fullLines } from "./finding.ts";
import { brief, field, listed, maxListed, type Paint, type PathOf, type Style, section } from "./layout.ts";
import { dismissedNoteLines, guardLines, noteLines } from "./notes.ts";
import { configLines, impactLines, investigationLines, problemLines } from "./review.ts";

export interface TerminalOptions {
  colour: boolean;
  pathOf: PathOf;
  patches?: Patches;
}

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
export function renderTerminal(report: Report, { colour, pathOf, patches }: TerminalOptions): string {
  const paint: Paint = (style, text) => (colour ? styleText(style, text, { validateStream: false }) : text);

  const workflows = report.ran.workflows.map((run) => {
    const { name, origin, steps, head, waived } = run;
    const sides = sidesOf(report).every((side) => run[side] === "passed") ? [] : outcomesWords(run, report);
    const remarks = [
      ...(origin === "explorer" && steps > 2 ? [plural(steps, "step")] : []),
      ...sides,
      ...(waived ? ["expectations waived"] : []),
    ].join(", ");
    return `${paint(...outcomeMarks[head])} ${oneLine(name)}${remarks && paint("dim", ` (${remarks})`)}`;
  });
  const findings = weightiestFirst(report.findings);
  const others = findings.filter((finding) => !isWeighty(finding));
  const { prominent, ordinary } = sortedDifferences(report);
  const blocks = [
    impactLines(report, paint),
    section(paint, "Workflows", workflows),
    guardLines(report, paint),
    investigationLines(report, paint, pathOf),
    section(paint, "Differences from base", listed(ordinary.map(({ title, workflow }) => `${title} (${workflow})`))),
    section(
      paint,
      "Check that these are meant",
      prominent.slice(0, maxListed).flatMap((one) => prominentLines(one, paint)),
    ),
    section(
      paint,
      "Findings that do not block",
      others.flatMap((finding) => briefLines(finding, paint, pathOf)),
    ),
    ...findings
      .filter(isWeighty)
      .map((finding) =>
        fullLines(finding, paint, { pathOf, patches, investigation: investigationOf(finding, report) }),
      ),
    noteLines(report, "read", paint),
    dismissedNoteLines(report, paint),
    noteLines(report, "production", paint),
    section(paint, "Reach", triedAnything(report) ? listed([report.reach.summary]) : []),
    section(paint, "Not reached", listed(report.notReached.map(({ subject, detail }) => `${subject}: ${detail}`))),
    noteLines(report, undefined, paint),
    problemLines(report, paint),
    configLines(report, paint, pathOf),
    verdictLines(report, paint),
  ];
  return withoutCiCommands(joinBlocks(blocks));
}

function prominentLines({ title, step, base, head, prominent = "" }: Difference, paint: Paint): string[] {
  return [
    `${paint("yellow", "!")} ${oneLine(title)}`,
    ...field(paint, "At step", [brief(stepWords(step))]),
    ...field(paint, "Base", [brief(base)]),
    ...field(paint, "Head", [brief(head)]),
    ...field(paint, "No finding", [`since ${oneLine(prominent)}`]),
  ];
}

function verdictLines(report: Report, paint: Paint): string[] {
  const [summary = "", ...details] = printable(report.summary).split("\n");
  const commit = (role: "head" | "base") => {
    const { sha, label } = report[role];
    return sha && `${role} ${shortSha(sha)}${label ? ` (${oneLine(label)})` : ""}`;
  };
  const rider = verdictRider(report);
  const facts = [commit("head"), commit("base"), ...runFacts(report)];
  return [
    `${paint("bold", paint(verdictStyles[report.verdict], report.verdict))}${rider && paint("yellow", rider)}: ${summary}`,
    ...details.map((line) => `  ${line}`),
    paint("dim", facts.filter(Boolean).join(" · ")),
  ];
}
