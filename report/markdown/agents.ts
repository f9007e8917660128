import type { AgentsAccount, Investigation, Report } from "../../crds/report.ts";
import { paragraphs, plural } from "../../lib/text.ts";
import {
  configAdvice,
  investigationOutcomeWords,
  investigationTally,
  problemsTitle,
  settingsOf,
  usageWords,
} from "../review-words.ts";
import { headScreenshot, highlights } from "../select.ts";
import { locationWords, stepWords } from "../words.ts";
import { bullets, code, codeBlock, type EvidenceLinks, folded, prose, rows, series } from "./markup.ts";

const outcomeMarks: Record<Investigation["outcome"], string> = { found: "❌", held: "✅", open: "❔" };

export function suggestedConfig({ agents }: Report, { evidenceUrl }: EvidenceLinks): string | undefined {
  if (!agents?.config) return undefined;
  const { yaml, path } = agents.config;
  const file = evidenceUrl ? `[The file](${evidenceUrl(path)})` : `The file is ${code(path)}.`;
  return paragraphs(["#### Commit this as `trialrun.yaml`", `${configAdvice} ${file}`, codeBlock(yaml, 5000, "yaml")]);
}

export function agentProblems({ agents }: Report): string | undefined {
  if (!agents?.problems.length) return undefined;
  return `⚠️ **${problemsTitle}:** ${series(agents.problems, 1200, (problem) => prose(problem, 200), " ")}`;
}

/** What the agent changed around the app. Its steps may do something else without it. */
export function stagingOf(investigation: Investigation): string {
  const { mocked = [] } = investigation;
  return [
    series(settingsOf(investigation), 600, (setting) => code(setting, 100)),
    mocked.length > 0 && `a model's mocks for ${series(mocked, 400, (host) => code(host, 80))}`,
  ]
    .filter(Boolean)
    .join(" and ");
}

/** One picture, under a caption that has only recorded facts. */
export function highlight(report: Report, { imageUrl }: EvidenceLinks): string | undefined {
  for (const investigation of highlights(report)) {
    const image = imageUrl?.(headScreenshot(investigation) ?? "");
    if (!image) continue;
    const staging = stagingOf(investigation);
    const caption = `**Seen on head** after ${plural(investigation.steps.length, "step")} that a model chose`;
    return `${caption}${staging && `, with ${staging}`}:\n\n![The page on head](${image})`;
  }
  return undefined;
}

export function investigationsFold({ agents }: Report, links: EvidenceLinks): string | undefined {
  if (!agents) return undefined;
  const { investigations, withheld } = agents;
  const body = paragraphs([
    investigations.length > 0 && "Suspicions are in the model's words. Steps are as they were recorded.",
    rows(investigations, { room: 9000 }, (investigation) => investigationRow(investigation, links)),
    withheld.length > 0 && `Patches that are not offered:\n\n${rows(withheld, { room: 2000 }, withheldRow)}`,
    `${code(agents.model, 80)}: ${usageWords(agents)}.`,
  ]);
  return folded(`A model's suspicions: ${investigationTally(agents)}`, body);
}

const withheldRow = ({ finding, reason }: AgentsAccount["withheld"][number]) =>
  `- For ${code(finding, 20)}: ${prose(reason, 200)}`;

function investigationRow(investigation: Investigation, { evidenceUrl, imageUrl }: EvidenceLinks): string {
  const { outcome, finding, suspicion, location, detail, steps } = investigation;
  const staging = stagingOf(investigation);
  const screenshot = headScreenshot(investigation);
  const picture = screenshot && (imageUrl?.(screenshot) ?? evidenceUrl?.(screenshot));
  const facts = bullets([
    `Suspicion: “${prose(suspicion, 250)}”`,
    detail && prose(detail, 200),
    staging && `With ${staging}`,
    steps.length > 0 && `Steps: ${series(steps, 900, (step) => code(stepWords(step), 120), " → ")}`,
    picture && `[Screenshot](${picture})`,
  ]);
  const title = [
    `${outcomeMarks[outcome]} **${investigationOutcomeWords[outcome]}**`,
    finding && `ID ${code(finding, 20)}`,
    location && code(locationWords(location), 150),
  ];
  return `- ${title.filter(Boolean).join(" · ")}\n${facts.replace(/^/gm, "  ")}`;
}
