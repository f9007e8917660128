import type { Dismissal } from "../../crds/pull-request-run.ts";
import type { Finding, Investigation } from "../../crds/report.ts";
import { paragraphs, plural } from "../../lib/text.ts";
import { byModelWords } from "../review-words.ts";
import { headScreenshot, isWeighty, needsJudging, pageFile } from "../select.ts";
import {
  attributionWords,
  locationWords,
  logEnd,
  replayCommand,
  replayWords,
  shrinkingWords,
  stepWords,
} from "../words.ts";
import { stagingOf } from "./agents.ts";
import { type FixOptions, fixSection } from "./fix.ts";
import {
  bullets,
  code,
  codeBlock,
  type EvidenceLinks,
  type EvidenceUrl,
  folded,
  prose,
  rows,
  series,
} from "./markup.ts";
import { memoryFacts } from "./memory.ts";

/** More steps than these would push the next finding off the screen. */
const maxUnfoldedSteps = 6;

export interface FindingOptions extends EvidenceLinks, FixOptions {
  /** The model's investigation that led to the finding, if one did. */
  investigation?: Investigation;
  standing?: "New" | "Still open";
  dismissal?: Dismissal;
}

/** A finding that the change introduced shows its proof in its first three lines. Any other is folded whole. */
export function findingSection(finding: Finding, options: FindingOptions): string {
  const { diagnosis, log, fix } = finding;
  const { evidenceUrl, imageUrl, standing, dismissal, investigation } = options;
  const screenshot = headScreenshot(finding);
  const label = [standing, needsJudging(finding) && (standing ? "not blocking" : "Not blocking")]
    .filter(Boolean)
    .join(", ");
  const image = screenshot && imageUrl?.(screenshot);
  const body = paragraphs([
    `#### ${label && `${label}: `}${prose(finding.title)} (${replayWords(finding)})`,
    dismissal && !finding.dismissed && `Dismissed by ${code(dismissal.by, 50)}: ${prose(dismissal.reason)}`,
    facts(finding, investigation),
    diagnosis?.snippet && `For \`trialrun.yaml\`:\n\n${codeBlock(diagnosis.snippet, 1500, "yaml")}`,
    steps(finding),
    image && `![The page on head](${image})`,
    fix && fixSection(fix, options),
    log && folded("What the app printed", codeBlock(logEnd(log, 2900))),
    folded("Repeat it", repetition(finding, evidenceUrl)),
  ]);
  if (dismissal || (finding.dismissed && !finding.blocking)) return folded("Dismissed (not blocking)", body);
  return isWeighty(finding) ? body : folded(`${attributionWords(finding)} (not blocking)`, body);
}

function facts(finding: Finding, investigation: Investigation | undefined): string {
  const { location, diagnosis, caveat, byModel, alsoSeen = [] } = finding;
  const staging = investigation && stagingOf(investigation);
  return bullets([
    `**Expected:** ${code(finding.expected)}`,
    `**Actual:** ${code(finding.actual)}`,
    location && `**${location.method === "stack" ? "At" : "Likely at"}:** ${code(locationWords(location))}`,
    ...memoryFacts(finding),
    staging && `**With:** ${staging}`,
    `${attributionWords(finding)}${byModel ? ` · ${byModelWords}` : ""} · ID ${code(finding.id)}`,
    caveat && `${needsJudging(finding) ? "**Why it does not block:** " : ""}${prose(caveat)}`,
    diagnosis && `**Likely cause:** ${prose(diagnosis.text, 500)}`,
    alsoSeen.length > 0 && `**Also seen in:** ${series(alsoSeen, 500, (place) => code(place, 100))}`,
  ]);
}

function steps(finding: Finding): string | undefined {
  const count = finding.steps.length;
  if (count === 0) return undefined;
  const title = [plural(count, "step"), shrinkingWords(finding)].filter(Boolean).join(", ");
  const list = rows(finding.steps, { room: 4000 }, (step, index) => `${index + 1}. ${code(stepWords(step), 300)}`);
  return count > maxUnfoldedSteps ? folded(title, list) : `${title}:\n\n${list}`;
}

function repetition(finding: Finding, evidenceUrl: EvidenceUrl | undefined): string {
  return paragraphs([
    codeBlock(replayCommand(finding.reproduction), 300, "sh"),
    finding.curl && codeBlock(finding.curl, 2000, "sh"),
    evidenceUrl && links(finding, evidenceUrl),
  ]);
}

function links({ id, reproduction, playwrightTest, evidence }: Finding, evidenceUrl: EvidenceUrl): string {
  const files = [
    { label: "reproduction", path: reproduction },
    ...(playwrightTest ? [{ label: "Playwright test", path: playwrightTest }] : []),
    ...evidence
      .filter(({ kind }) => kind !== "timeline")
      .map(({ kind, side, path }) => ({ label: `${side} ${kind}`, path })),
  ];
  const downloads = series(files, 3000, ({ label, path }) => `[${label}](${evidenceUrl(path)})`);
  return `[Timeline](${evidenceUrl(pageFile)}#finding-${id}) · ${downloads}`;
}
