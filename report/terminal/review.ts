// What agents, the code graph and telemetry add to the terminal's text.
import type { Impacted, Investigation, Report } from "../../crds/report.ts";
import {
  configAdvice,
  impactTally,
  investigationOutcomeWords,
  investigationTally,
  problemsTitle,
  settingsOf,
  telemetryWords,
  trafficWords,
  usageWords,
  viaWords,
} from "../review-words.ts";
import { entryPointsFirst, headScreenshot, shownImpact } from "../select.ts";
import { locationWords, stepWords } from "../words.ts";
import {
  brief,
  field,
  listed,
  maxListed,
  moreLine,
  type Paint,
  type PathOf,
  type Style,
  section,
  textLines,
} from "./layout.ts";

/** It is background, so it gets less room than other lists. */
const maxImpacted = 5;

const outcomeMarks: Record<Investigation["outcome"], [Style, string]> = {
  found: ["red", "✗"],
  held: ["green", "✓"],
  open: ["yellow", "?"],
};

export function impactLines(report: Report, paint: Paint): string[] {
  const { telemetry } = report;
  const impact = shownImpact(report);
  const source = telemetry ? [paint("dim", brief(`${telemetryWords(telemetry)} ${telemetry.sources.join(", ")}`))] : [];
  if (!impact) return source;
  const { entries, skipped } = impact;
  const skips = skipped.map(({ path, reason }) => `${path} (${reason})`).join(", ");
  return section(paint, `What leads to the change: ${impactTally(impact)}`, [
    ...entryPointsFirst(entries)
      .slice(0, maxImpacted)
      .map((entry) => impactLine(entry, paint)),
    ...moreLine(entries.length - maxImpacted),
    ...(skips ? [paint("dim", `Not in the graph: ${brief(skips)}`)] : []),
    ...source,
  ]);
}

function impactLine(entry: Impacted, paint: Paint): string {
  const { name, service, via } = entry;
  const remarks = [service, via.length > 0 ? `via ${viaWords(entry)}` : "changed", trafficWords(entry)];
  return `- ${brief(name, 100)} ${paint("dim", `(${remarks.flatMap((remark) => (remark ? brief(remark) : [])).join("; ")})`)}`;
}

export function investigationLines({ agents }: Report, paint: Paint, pathOf: PathOf): string[] {
  if (!agents) return [];
  const { investigations, withheld, model } = agents;
  return section(paint, `A model's suspicions: ${investigationTally(agents)}`, [
    ...investigations.slice(0, maxListed).flatMap((investigation) => linesOf(investigation, paint, pathOf)),
    ...moreLine(investigations.length - maxListed),
    ...listed(withheld.map(({ finding, reason }) => `A patch for ${finding} is not offered: ${reason}`)),
    paint("dim", `${brief(model)}: ${usageWords(agents)}`),
  ]);
}

/** What was found has its steps and its screenshot under the finding. */
function linesOf(investigation: Investigation, paint: Paint, pathOf: PathOf): string[] {
  const { outcome, finding, suspicion, location, detail, steps } = investigation;
  const screenshot = headScreenshot(investigation);
  const about = [finding && `[${brief(finding)}]`, location && brief(locationWords(location))]
    .filter(Boolean)
    .join(" ");
  const recorded = [
    ...stagingLines(investigation, paint),
    ...field(paint, "Steps", [
      ...steps.slice(0, maxListed).map((step, index) => `${index + 1}. ${brief(stepWords(step))}`),
      ...moreLine(steps.length - maxListed),
    ]),
    ...field(paint, "Screenshot", screenshot ? [pathOf(screenshot)] : []),
  ];
  return [
    `${paint(...outcomeMarks[outcome])} ${investigationOutcomeWords[outcome]}${about && ` ${paint("dim", about)}`}`,
    ...field(paint, "Suspicion", [`“${brief(suspicion, 300)}”`]),
    ...field(paint, "Detail", detail ? [brief(detail, 300)] : []),
    ...(outcome === "found" ? [] : recorded),
  ];
}

export function stagingLines(investigation: Investigation, paint: Paint): string[] {
  const inOneLine = (texts: string[] = []) => (texts.length > 0 ? [brief(texts.join(", "), 600)] : []);
  return [
    ...field(paint, "With", inOneLine(settingsOf(investigation))),
    ...field(paint, "Its mocks", inOneLine(investigation.mocked)),
  ];
}

export const problemLines = ({ agents }: Report, paint: Paint): string[] =>
  section(paint, problemsTitle, listed(agents?.problems ?? []));

/** Without a bar, so that it can be pasted. */
export function configLines({ agents }: Report, paint: Paint, pathOf: PathOf): string[] {
  if (!agents?.config) return [];
  const { yaml, path } = agents.config;
  return [
    paint("bold", "Commit this as trialrun.yaml"),
    `  ${configAdvice}`,
    ...field(paint, "Config", textLines(yaml)),
    ...field(paint, "File", [pathOf(path)]),
  ];
}
