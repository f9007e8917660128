import type { Note, Report } from "../../crds/report.ts";
import { formatDuration } from "../../lib/duration.ts";
import { plural } from "../../lib/text.ts";
import { type Dismissal, dismissedNotesTitle } from "../memory-words.ts";
import { noteSources, noteTitles } from "../review-words.ts";
import { notesOn, triedAnything } from "../select.ts";
import { locationWords } from "../words.ts";
import { telemetryAccount } from "./impact.ts";
import { bounded, type Content, type Html, html, remark } from "./markup.ts";
import { dismissalText, ruleText } from "./memory.ts";
import { badge, chips, plainList, section, spaced } from "./parts.ts";

const list = <Item>(items: Item[], render: (item: Item) => Html) =>
  bounded(items, { room: 60_000 }, (item) => html`<li>${render(item)}</li>`, plainList);

const card = (title: string, body: Content) => body && html`<div class="card"><h3>${title}</h3>${body}</div>`;

export function notReachedSection(report: Report): Content {
  const gaps = list(
    report.notReached,
    ({ kind, subject, detail }) => html`<div><b>${subject}</b> ${badge("warn", spaced(kind))}${remark(detail)}</div>`,
  );
  if (!gaps && !triedAnything(report)) return undefined;
  const none = remark("No obstacle was recorded. Only what the workflows do was tried.");
  return section("not-reached", "Not reached", html`<div class="card">${gaps ?? none}</div>`);
}

export function whatRanSection(report: Report): Content {
  if (!triedAnything(report)) return undefined;
  const { services, mocks, downloads } = report.ran;
  const hosts = (tallies: typeof mocks) =>
    list(
      tallies,
      ({ host, calls }) => html`<code>${host}</code><span class="duration">${plural(calls, "call")}</span>`,
    );
  const timings = list(
    Object.entries(report.timings),
    ([phase, ms]) => html`<span>${phase}</span><span class="duration">${formatDuration(ms)}</span>`,
  );
  const cards = [
    card("Services", list(services, service)),
    card("Time", timings),
    card("Mocked", hosts(mocks) ?? remark("No call was answered by a mock.")),
    card("Downloaded from", hosts(downloads) ?? remark("Nothing was downloaded.")),
    card("Telemetry", telemetryAccount(report)),
  ];
  return section("ran", "What ran", html`<div class="pair">${cards}</div>`);
}

const service = ({ name, side, commands }: Report["ran"]["services"][number]): Html =>
  html`<div><b>${name}</b> <span class="muted">on ${side}</span>${chips(commands)}</div>`;

export function notesSection(report: Report, basis?: Note["basis"]): Content {
  const items = list(notesOn(report, basis), noteItem);
  if (!items) return undefined;
  const card = html`<div class="card">${items}</div>`;
  return basis
    ? section(`notes-${basis}`, noteTitles[basis], [remark(`These are ${noteSources[basis]}.`), card])
    : section("notes", "Notes", card);
}

export function dismissedNotesSection({ dismissedNotes = [] }: Report): Content {
  const items = list(dismissedNotes, noteItem);
  return items && section("notes-dismissed", dismissedNotesTitle, html`<div class="card">${items}</div>`);
}

function noteItem({ id, text, location, code, rule, dismissed }: Note & { dismissed?: Dismissal }): Html {
  const place = location && html`<p><code class="location">${locationWords(location)}</code></p>`;
  return html`<div class="noted">${place}${code && html`<pre>${code}</pre>`}<p>${text}</p>
${rule && remark(ruleText(rule))}${dismissed && remark(dismissalText(dismissed))}</div>${id && html`<code class="id">${id}</code>`}`;
}
