import type { Evidence, SideRole } from "../../crds/report.ts";
import type { Timeline, TimelineEvent } from "../../crds/timeline.ts";
import { formatDuration } from "../../lib/duration.ts";
import { plural, truncate } from "../../lib/text.ts";
import { evidencePath } from "../select.ts";
import { outcomeWords, stepWords } from "../words.ts";
import { bounded, type Html, html, remark } from "./markup.ts";
import { badge, outcomeMark, picture, sideNames, sides, sidesIn, spaced } from "./parts.ts";
import type { Recordings } from "./recordings.ts";

type TimelineStep = Timeline["steps"][number];
/** The same step on each side that got as far. */
type Pair = Partial<Record<SideRole, TimelineStep>>;

export function timeline(evidence: Evidence[], { timelines }: Recordings): Html | undefined {
  const paths = { base: evidencePath(evidence, "timeline", "base"), head: evidencePath(evidence, "timeline", "head") };
  if (!paths.base && !paths.head) return undefined;
  const [base = [], head = []] = sides.map((side) => timelines.get(paths[side] ?? "")?.steps);
  const pairs = Array.from({ length: Math.max(base.length, head.length) }, (_, index) => ({
    base: base[index],
    head: head[index],
  }));
  const unread = sides.map((side) => {
    const path = paths[side];
    return (
      path &&
      !timelines.has(path) &&
      remark(html`The <a href="${path}">timeline of ${side}</a> is missing, broken or too large to show.`)
    );
  });
  const shown = sidesIn(evidence);
  const heading = html`<div class="timeline-heading" aria-hidden="true"><span>Step</span>${shown.map((side) => html`<span>${sideNames[side]}</span>`)}</div>`;
  const wrap = (rows: Html[]) => html`<div class="timeline">${heading}${rows}</div>`;
  return html`${bounded(pairs, { room: 300_000, isVital: wentWrong }, (pair, index) => row(pair, index, shown), wrap)}${unread}`;
}

const wentWrong = (pair: Pair) => sides.some((side) => pair[side] && pair[side].outcome !== "passed");

const title = (entry: TimelineStep | undefined) => (entry ? truncate(stepWords(entry.step), 500) : "");

function row(pair: Pair, index: number, shown: readonly SideRole[]): Html {
  const errors = pair.head?.events.filter(({ isError }) => isError).length ?? 0;
  // One scale for both sides, so that their bars can be compared.
  const scaleMs = Math.max(1, pair.base?.durationMs ?? 0, pair.head?.durationMs ?? 0);
  const words = title(pair.head ?? pair.base);
  return html`<details${wentWrong(pair) && html` open class="wrong"`}>
<summary><span class="step"><span class="number">${index + 1}</span><span>${words} ${errors > 0 && badge("bad", plural(errors, "error"))}</span></span>${shown.map((side) => result(side, pair[side]))}</summary>
<div class="pair">${shown.map((side) => sideOfStep(side, pair[side], scaleMs, words))}</div>
</details>`;
}

function result(side: SideRole, entry: TimelineStep | undefined): Html {
  const outcome = entry?.outcome ?? "not-run";
  const duration = entry && html`<span class="duration">${formatDuration(entry.durationMs)}</span>`;
  return html`<span class="result">${outcomeMark(outcome)}<span class="spoken">${side} ${outcomeWords[outcome]}</span>${duration}</span>`;
}

function sideOfStep(side: SideRole, entry: TimelineStep | undefined, scaleMs: number, rowTitle: string): Html {
  if (!entry) return html`<div><h5>${sideNames[side]}: not run</h5></div>`;
  const { before, after, events, dropped } = entry;
  const pictures = [
    before && picture(before, "Before", `The page on ${side} before this step`),
    after && picture(after, "After", `The page on ${side} after this step`),
  ];
  const list = bounded(
    events,
    { room: 30_000, isVital: ({ isError }) => isError },
    (event) => eventRow(event, event.at - entry.at, scaleMs),
    (rows) => html`<ol class="events">${rows}</ol>`,
  );
  return html`<div><h5>${sideNames[side]}: ${entry.outcome} in ${formatDuration(entry.durationMs)}</h5>
${title(entry) !== rowTitle && remark(`On this side the step was: ${title(entry)}`)}
${(before ?? after) && html`<div class="shots">${pictures}</div>`}
${list ?? remark("No events.")}${dropped > 0 && remark(`${plural(dropped, "more event")} not kept.`)}</div>`;
}

function eventRow({ kind, text, durationMs, isError }: TimelineEvent, offsetMs: number, scaleMs: number): Html {
  const percent = (ms: number, min: number, max: number) =>
    Math.min(max, Math.max(min, Math.round((ms / scaleMs) * 100)));
  const x = percent(offsetMs, 0, 98);
  const width = percent(durationMs ?? 0, 2, 100 - x);
  const time = `+${formatDuration(Math.max(0, offsetMs))}${durationMs === undefined ? "" : ` · ${formatDuration(durationMs)}`}`;
  // SVG attributes place the bar, because the page's policy allows no style attribute.
  return html`<li${isError && html` class="error"`}><span class="kind">${isError && html`<span aria-hidden="true">✕ </span><span class="spoken">error: </span>`}${spaced(kind)}</span><svg aria-hidden="true"><rect x="${x}%" width="${width}%" height="100%" rx="2"/></svg><span class="duration">${time}</span><code>${truncate(text, 1000)}</code></li>`;
}
