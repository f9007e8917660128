import type { AgentsAccount, Investigation, Report } from "../../crds/report.ts";
import { truncate } from "../../lib/text.ts";
import { configAdvice, investigationOutcomeWords, problemsTitle, settingsOf, usageWords } from "../review-words.ts";
import { headScreenshot, highlights } from "../select.ts";
import { locationWords, stepWords } from "../words.ts";
import { bounded, type Content, type Html, html, remark } from "./markup.ts";
import { block, chips, downloads, mark, modelWords, picture, section, type Tone } from "./parts.ts";
import type { Recordings } from "./recordings.ts";
import { timeline } from "./timeline.ts";

const tones: Record<Investigation["outcome"], Tone> = { found: "bad", held: "good", open: "warn" };

export function configSection({ agents }: Report): Content {
  if (!agents?.config) return undefined;
  const { yaml, path } = agents.config;
  // By the line, since one text would be cut too soon.
  const text = bounded(
    yaml.trimEnd().split("\n"),
    { room: 40_000 },
    (line) => html`${line}\n`,
    (lines) => html`<pre class="copy">${lines}</pre>`,
  );
  const body = html`<div class="card"><p>${configAdvice}</p>${text}${downloads([], [{ label: "trialrun.yaml", path }])}</div>`;
  return section("config", "Commit this as trialrun.yaml", body);
}

export const problemsPanel = ({ agents }: Report): Content =>
  bounded(
    agents?.problems ?? [],
    { room: 10_000 },
    (problem) => html`<p>${truncate(problem, 500)}</p>`,
    (problems) => html`<aside class="panel warn problems"><h4>${problemsTitle}</h4>${problems}</aside>`,
  );

export function investigationsSection(report: Report, recordings: Recordings): Content {
  const { agents, findings } = report;
  if (!agents) return undefined;
  // A finding has its own card, so what only an investigation shows comes first.
  const ordered = [...new Set([...highlights(report), ...agents.investigations])];
  const link = (id: string) =>
    findings.some((finding) => finding.id === id) ? html`<a href="#finding-${id}">${id}</a>` : html`<code>${id}</code>`;
  const withheld = ({ finding, reason }: AgentsAccount["withheld"][number]) =>
    html`<p>For ${link(finding)}: ${reason}</p>`;
  return section("suspicions", "A model's suspicions", [
    remark(
      ordered.length > 0
        ? "Suspicions are in the model's words. Steps are as they were recorded."
        : "None was investigated.",
    ),
    bounded(ordered, { room: 300_000 }, (one) => card(one, one.finding && link(one.finding), recordings)),
    bounded(
      agents.withheld,
      { room: 20_000 },
      withheld,
      (items) => html`<div class="card"><h3>Patches that are not offered</h3>${items}</div>`,
    ),
    remark(html`<code>${agents.model}</code>: ${usageWords(agents)}.`),
  ]);
}

/** What the agent changed around the app. Its steps may do something else without it. */
export const staging = (investigation: Investigation): Content => [
  block("Variables that the model set", chips(settingsOf(investigation))),
  block("Hosts that the model mocked", chips(investigation.mocked ?? [])),
];

function card(investigation: Investigation, finding: Content, recordings: Recordings): Html {
  const { outcome, suspicion, location, detail, evidence } = investigation;
  const steps = bounded(
    investigation.steps,
    { room: 10_000 },
    (step) => html`<li>${truncate(stepWords(step), 500)}</li>`,
    (items) => html`<ol class="steps recorded">${items}</ol>`,
  );
  const screenshot = headScreenshot(investigation);
  const events = timeline(evidence, recordings);
  const facts = html`<div class="stack">${staging(investigation)}${block("Steps that ran", steps)}${downloads(evidence)}</div>`;
  const recorded = html`<div class="workflow">${facts}${screenshot && picture(screenshot, "Head, after these steps", "Screenshot of the page on head")}</div>`;
  return html`<article class="card">
<header><h3>${mark(tones[outcome])} ${investigationOutcomeWords[outcome]}${finding && html`: ${finding}`}</h3>
${modelWords(suspicion)}
${location && html`<p><code>${locationWords(location)}</code></p>`}
${detail && html`<p>${detail}</p>`}</header>
${outcome === "found" ? html`<details class="fold"><summary>What it did</summary>${recorded}</details>` : (steps || screenshot) && recorded}
${events && html`<details class="fold"><summary>Timeline</summary>${events}</details>`}
</article>`;
}
