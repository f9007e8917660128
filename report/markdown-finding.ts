import type { Dismissal } from "../crds/pull-request-run.ts";
import type { Finding } from "../crds/report.ts";
import { plural } from "../lib/text.ts";
import { bullets, code, codeBlock, folded, paragraphs, prose, rows, series } from "./markdown-text.ts";
import { evidencePath, pageFile } from "./select.ts";
import {
  attributionWords,
  locationWords,
  logEnd,
  replayCommand,
  replayWords,
  shrinkingWords,
  stepWords,
} from "./words.ts";

export type EvidenceUrl = (path: string) => string;

/** More steps than these would push the next finding off the screen. */
const maxUnfoldedSteps = 6;

export interface FindingOptions {
  /** Without it there are no links, and the text is complete as it is. */
  evidenceUrl?: EvidenceUrl;
  /** An address that GitHub can fetch, for the screenshots that have one. */
  imageUrl?: (path: string) => string | undefined;
  standing?: "New" | "Still open";
  dismissal?: Dismissal;
}

/** A finding that blocks shows its proof in its first three lines. Any other is folded whole. */
export function findingSection(finding: Finding, options: FindingOptions): string {
  const { diagnosis, log } = finding;
  const { evidenceUrl, imageUrl, standing, dismissal } = options;
  const screenshot = evidencePath(finding.evidence, "screenshot", "head");
  const image = screenshot && imageUrl?.(screenshot);
  const body = paragraphs([
    `#### ${standing ? `${standing}: ` : ""}${prose(finding.title)} (${replayWords(finding)})`,
    dismissal && `Dismissed by ${code(dismissal.by, 50)}: ${prose(dismissal.reason)}`,
    facts(finding),
    diagnosis?.snippet && `For \`trialrun.yaml\`:\n\n${codeBlock(diagnosis.snippet, 1500, "yaml")}`,
    steps(finding),
    image && `![The page on head](${image})`,
    log && folded("What the app printed", codeBlock(logEnd(log, 2900))),
    folded("Repeat it", repetition(finding, evidenceUrl)),
  ]);
  if (dismissal) return folded("Dismissed (not blocking)", body);
  return finding.blocking ? body : folded(`${attributionWords[finding.attribution]} (not blocking)`, body);
}

function facts(finding: Finding): string {
  const { location, diagnosis, caveat, alsoSeen = [] } = finding;
  return bullets([
    `**Expected:** ${code(finding.expected)}`,
    `**Actual:** ${code(finding.actual)}`,
    location && `**${location.method === "stack" ? "At" : "Likely at"}:** ${code(locationWords(location))}`,
    `${attributionWords[finding.attribution]} · ID ${code(finding.id)}`,
    caveat && prose(caveat),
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
