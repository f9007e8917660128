import type { Evidence, Outcome, SideRole } from "../../crds/report.ts";
import { truncate } from "../../lib/text.ts";
import { evidencePath } from "../select.ts";
import { outcomeWords } from "../words.ts";
import { bounded, type Content, type Html, html } from "./markup.ts";

export type Tone = "good" | "bad" | "warn" | "plain";

/** Before, then after. */
export const sides = ["base", "head"] as const;
/** The sides that get a column. Base gets none without evidence of its own, as in a review. */
export const sidesIn = (evidence: Evidence[]): readonly SideRole[] =>
  evidence.some(({ side }) => side === "base") ? sides : ["head"];
export const sideNames: Record<SideRole, string> = { base: "Base", head: "Head" };

const outcomeTones: Record<Outcome, Tone> = { passed: "good", failed: "bad", blocked: "warn", "not-run": "plain" };
const marks: Record<Tone, string> = { good: "✓", bad: "✕", warn: "!", plain: "–" };

/** Goes beside words that say the same, so that no meaning rests on colour. */
export const mark = (tone: Tone): Html => html`<span class="mark ${tone}" aria-hidden="true">${marks[tone]}</span>`;

export const badge = (tone: Tone, text: Content): Html => html`<span class="badge ${tone}">${text}</span>`;

export const outcomeMark = (outcome: Outcome): Html => mark(outcomeTones[outcome]);

export const outcomeBadge = (side: SideRole, outcome: Outcome): Html =>
  badge(outcomeTones[outcome], `${side} ${outcomeWords[outcome]}`);

/** "server-error" as "server error". */
export const spaced = (kind: string): string => kind.replaceAll("-", " ");

export const section = (id: string, title: string, body: Content): Html =>
  html`<section id="${id}" aria-labelledby="${id}-title"><h2 id="${id}-title">${title}</h2>${body}</section>`;

export const block = (title: Content, body: Content): Content => body && html`<div><h4>${title}</h4>${body}</div>`;

export const plainList = (items: Html[]): Html => html`<ul class="rows">${items}</ul>`;

export const chips = (texts: string[]): Html | undefined =>
  bounded(
    texts,
    { room: 10_000 },
    (text) => html`<code>${truncate(text, 500)}</code>`,
    (items) => html`<div class="commands">${items}</div>`,
  );

export const modelWords = (text: string): Html =>
  html`<p><span class="muted">In the model's words:</span> <q>${text}</q></p>`;

export function picture(path: string, caption: Content, description: string): Html {
  return html`<figure><figcaption>${caption}</figcaption><a href="${path}"><img src="${path}" alt="${description}" loading="lazy"></a></figure>`;
}

export function screenshots(evidence: Evidence[]): Html | undefined {
  if (!evidence.some(({ kind }) => kind === "screenshot")) return undefined;
  const figures = sidesIn(evidence).map((side) => {
    const path = evidencePath(evidence, "screenshot", side);
    return path
      ? picture(path, sideNames[side], `Screenshot of the page on ${side}`)
      : html`<figure><figcaption>${sideNames[side]}</figcaption><div class="blank">No screenshot</div></figure>`;
  });
  const changes = evidence.find(({ kind }) => kind === "pixel-diff");
  return html`<div class="shots">${figures}${changes && picture(changes.path, "Changed pixels", "Where the two screenshots differ")}</div>`;
}

export interface Download {
  label: string;
  path: string;
}

const downloadNames: Partial<Record<Evidence["kind"], string>> = { trace: "Playwright trace", har: "HAR", log: "log" };

export function downloads(evidence: Evidence[], first: Download[] = []): Html | undefined {
  const recorded = evidence.flatMap(({ kind, side, path }) =>
    downloadNames[kind] ? [{ label: `${sideNames[side]} ${downloadNames[kind]}`, path }] : [],
  );
  return bounded(
    [...first, ...recorded],
    { room: 5000 },
    ({ label, path }) => html`<li><a href="${path}">${label}</a></li>`,
    (links) => html`<ul class="downloads">${links}</ul>`,
  );
}
