import type { Finding, Fix, Report } from "../../crds/report.ts";
import type { Origin } from "../../crds/rule.ts";
import type { Step } from "../../crds/step.ts";
import { fixDiff, type Patches } from "../patches.ts";
import { checkedWords, settingsOf } from "../review-words.ts";
import { investigationOf, isConfirmedAlone } from "../select.ts";
import { locationMethodWords, locationWords, logEnd, replayWords, stepWords } from "../words.ts";
import { asData, asInlineData, dataField } from "./data.ts";

/** Shell commands for the reader's working directory. Each takes a path of the report. */
export interface AgentCommands {
  replay(reproduction: string): string;
  apply(patch: string): string;
}

export interface FindingContext {
  report: Report;
  commands: AgentCommands;
  patches?: Patches;
}

const maxSteps = 25;
const maxLogLines = 15;

export const originWords = ({ label, by, url }: Origin): string =>
  [label, by && `by ${by}`, url].filter(Boolean).join(", ");

export const dismissalWords = ({ reason, origin }: NonNullable<Finding["dismissed"]>): string =>
  reason ? `${reason} (${originWords(origin)})` : originWords(origin);

export const logField = (log: string | undefined): string[] =>
  dataField("log", log && logEnd(log.trimEnd().split("\n").slice(-maxLogLines).join("\n"), 1500));

export const standingOf = (finding: Finding): string =>
  [
    finding.blocking ? "blocking" : "not blocking",
    isConfirmedAlone(finding) ? "confirmed" : finding.attribution,
    finding.kind,
    replayWords(finding),
  ].join("; ");

export function findingLines(finding: Finding, context: FindingContext): string[] {
  const { id, attribution, location, remembered, dismissed, diagnosis, fix } = finding;
  const opening = [`FINDING ${id}: ${standingOf(finding)}`, `title: ${asInlineData(finding.title)}`];
  const dismissal = dataField("dismissed", dismissed && dismissalWords(dismissed), 400);
  if (attribution === "fixed" || (dismissed && !finding.blocking)) return [...opening, ...dismissal];
  const investigation = investigationOf(finding, context.report);
  const place = location && [locationWords(location), finding.code?.trim()].filter(Boolean).join("  ");
  return [
    ...opening,
    ...dataField("remembered", remembered && `mended before: ${originWords(remembered)}`, 300),
    ...dismissal,
    ...dataField("env", investigation && settingsOf(investigation).join(" "), 300),
    ...stepsField(finding.steps),
    ...dataField("input", inputOf(finding.steps), 1000),
    ...dataField("expected", finding.expected, 600),
    ...dataField("actual", finding.actual, 1000),
    place ? `location: ${asInlineData(place)} (${locationMethodWords[location.method]})` : "location: unknown",
    ...dataField("also in", finding.alsoSeen?.slice(0, 10).join(", "), 300),
    ...logField(finding.log),
    ...dataField("caveat", finding.caveat, 400),
    ...dataField("likely cause", diagnosis?.text, 600),
    ...dataField("for trialrun.yaml", diagnosis?.snippet, 600),
    ...(fix ? fixLines(fix, context) : []),
    `replay: ${context.commands.replay(finding.reproduction)}`,
  ];
}

/** A long list loses its start, since the last step is the one that failed. */
function stepsField(steps: Step[]): string[] {
  if (steps.length === 0) return ["steps: none, it fails before any step"];
  const skipped = Math.max(0, steps.length - maxSteps);
  return [
    skipped > 0 ? `steps (the first ${skipped} are only in the file that replays it):` : "steps:",
    ...steps.slice(skipped).map((step, index) => `${skipped + index + 1}. ${asInlineData(stepWords(step), 160)}`),
  ];
}

/** What the last step sent, or else what was entered on its page. */
function inputOf(steps: Step[]): string | undefined {
  const start = steps.findLastIndex((step) => ["visit", "request", "parallel", "run"].some((key) => key in step));
  const entered = steps.slice(Math.max(0, start)).filter((step) => !("expect" in step && Object.keys(step).length < 2));
  const inputs = entered.filter((step, index) => index === 0 || "value" in step || "upload" in step);
  try {
    return inputs.map((step) => JSON.stringify({ ...step, expect: undefined, save: undefined })).join(" ");
  } catch {
    // It is nested too deeply, as the step's words say.
    return undefined;
  }
}

const fixLines = (fix: Fix, { commands, patches }: FindingContext): string[] => [
  `fix: a model's patch, ${asInlineData(fix.summary)}, which passed ${asInlineData(checkedWords(fix))}`,
  `patch: ${asData(fixDiff(fix, patches), 3000)}`,
  `apply: ${commands.apply(fix.patch)}`,
];
