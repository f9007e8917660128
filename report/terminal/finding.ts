import type { Finding, Fix, Investigation } from "../../crds/report.ts";
import { oneLine } from "../../lib/text.ts";
import { memoryLines } from "../memory-words.ts";
import { fixDiff, type Patches } from "../patches.ts";
import { applyCommand, byModelWords, checkedWords, fixStanding } from "../review-words.ts";
import {
  blameWords,
  locationMethodWords,
  locationWords,
  replayCommand,
  replayWords,
  shrinkingWords,
  stepWords,
} from "../words.ts";
import { barred, brief, field, listed, moreLine, type Paint, type PathOf, quoted, textLines } from "./layout.ts";
import { stagingLines } from "./review.ts";

const maxDiffLines = 40;

export interface FindingContext {
  pathOf: PathOf;
  patches?: Patches;
  /** The model's investigation that led to the finding, if one did. */
  investigation?: Investigation;
}

const attributionLine = (finding: Finding, paint: Paint) =>
  `  ${blameWords(finding)}: ${replayWords(finding)} ${paint("dim", `[${finding.id}]`)}`;

const memoryField = (finding: Finding, paint: Paint) =>
  field(
    paint,
    "Memory",
    memoryLines(finding).map((line) => brief(line, 900)),
  );

/** Even a brief finding has its diagnosis: when neither side starts, nothing blocks and it is all there is to act on. */
const explanationLines = ({ caveat, diagnosis }: Finding, paint: Paint) => [
  ...field(paint, "Caveat", quoted(caveat)),
  ...field(paint, "Cause", quoted(diagnosis?.text)),
  // Without a bar, so that it can be pasted.
  ...field(paint, "Config", textLines(diagnosis?.snippet)),
];

export function briefLines(finding: Finding, paint: Paint, pathOf: PathOf): string[] {
  const isFixed = finding.attribution === "fixed";
  const last = isFixed ? undefined : finding.steps.at(-1);
  return [
    `${isFixed ? paint("green", "✓") : paint("yellow", "•")} ${oneLine(finding.title)}`,
    attributionLine(finding, paint),
    ...memoryField(finding, paint),
    ...field(paint, "At step", last ? [`${finding.steps.length}. ${oneLine(stepWords(last))}`] : []),
    ...field(paint, "Actual", isFixed ? [] : [brief(finding.actual)]),
    ...explanationLines(finding, paint),
    ...field(
      paint,
      "App output",
      finding.steps.length === 0 && !isFixed ? barred(textLines(finding.log).slice(-5)) : [],
    ),
    ...field(paint, "Replay", isFixed ? [] : [replayCommand(pathOf(finding.reproduction))]),
  ];
}

export function fullLines(finding: Finding, paint: Paint, context: FindingContext): string[] {
  const { location, playwrightTest, fix } = finding;
  const { pathOf, investigation } = context;
  const files = (kind: string) =>
    finding.evidence.filter((item) => item.kind === kind).map(({ side, path }) => `${pathOf(path)} (${side})`);
  const steps = finding.steps.map((step, index) => `${index + 1}. ${oneLine(stepWords(step))}`);
  const remarks = [finding.byModel && byModelWords.toLowerCase(), shrinkingWords(finding)].filter(Boolean).join("; ");
  const place =
    location && `${oneLine(locationWords(location))} ${paint("dim", `(${locationMethodWords[location.method]})`)}`;
  return [
    `${finding.blocking ? paint("red", "✗") : paint("yellow", "!")} ${paint("bold", oneLine(finding.title))}`,
    attributionLine(finding, paint),
    ...memoryField(finding, paint),
    ...(investigation ? stagingLines(investigation, paint) : []),
    ...field(paint, "Steps", remarks ? [...steps, paint("dim", `(${remarks})`)] : steps),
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
    ...(fix ? fixLines(fix, paint, context) : []),
  ];
}

function fixLines(fix: Fix, paint: Paint, { pathOf, patches }: FindingContext): string[] {
  const diff = textLines(fixDiff(fix, patches));
  const coloured = diff.slice(0, maxDiffLines).map((line) => {
    if (/^[+-]/.test(line)) return paint(line.startsWith("+") ? "green" : "red", line);
    return line;
  });
  return [
    ...field(paint, "Patch", [fixStanding, ...barred(coloured), ...moreLine(diff.length - maxDiffLines)]),
    ...field(paint, "Model says", [brief(fix.summary, 600)]),
    ...field(paint, "It passed", [brief(checkedWords(fix), 600)]),
    ...field(paint, "Apply", [applyCommand(pathOf(fix.patch))]),
  ];
}
