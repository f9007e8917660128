import type { Finding, GuardRun, Note, Report } from "../../crds/report.ts";
import type { Origin } from "../../crds/rule.ts";
import {
  type Dismissal,
  guardResultWords,
  guardsTitle,
  guardTally,
  linkOf,
  stillBlocksWords,
} from "../memory-words.ts";
import { bounded, type Content, type Html, html, remark } from "./markup.ts";
import { badge, plainList, section, type Tone } from "./parts.ts";

function labelLink(origin: Origin): Html {
  const link = linkOf(origin);
  return link ? html`<a href="${link}" rel="noreferrer">${origin.label}</a>` : html`<bdi>${origin.label}</bdi>`;
}

const originLink = (origin: Origin): Html =>
  html`${labelLink(origin)}${origin.by && html`, by <bdi>${origin.by}</bdi>`}`;

export const dismissalText = ({ reason, origin }: Dismissal): Html =>
  html`<b>Dismissed</b> (${originLink(origin)}): <q>${reason}</q>`;

export const ruleText = ({ id, text, origin }: NonNullable<Note["rule"]>): Html =>
  html`<b>Rule</b> <code>${id}</code> (${originLink(origin)}): <q>${text}</q>`;

export const memoryPanels = ({ remembered, dismissed, blocking }: Finding): Content => [
  remembered && html`<p class="panel warn"><b>Mended in ${labelLink(remembered)}, and back.</b></p>`,
  dismissed && html`<p class="panel plain">${dismissalText(dismissed)} ${blocking && stillBlocksWords}</p>`,
];

const guardTones: Record<GuardRun["result"], Tone> = { held: "good", back: "bad", stale: "warn", "not-run": "plain" };

export function guardsSection({ guards }: Report): Content {
  if (!guards) return undefined;
  const row = ({ id, title, origin, result, finding, detail }: GuardRun) =>
    html`<li><div>${finding ? html`<a href="#finding-${finding}">${title}</a>` : title} ${badge(guardTones[result], guardResultWords[result])}
${remark(html`Mended in ${labelLink(origin)}${detail && html` · ${detail}`}`)}</div><code class="id">${id}</code></li>`;
  const list = bounded(guards.entries, { room: 60_000 }, row, plainList);
  return section("guards", guardsTitle, [
    remark(`${guardTally(guards)}.`),
    list && html`<div class="card">${list}</div>`,
  ]);
}
