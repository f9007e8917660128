import type parseDiff from "parse-diff";
import type { Location, Reach } from "../../crds/report.ts";
import { truncate } from "../../lib/text.ts";
import { bounded, type Content, type Html, html, remark } from "./markup.ts";
import { badge, section } from "./parts.ts";
import type { Recordings } from "./recordings.ts";

type FileReach = Reach["files"][number];
type Ranges = FileReach["ran"];
/** A line of the diff, or the header of a hunk. */
type Row = parseDiff.Change | parseDiff.Chunk;

const maxRanges = 2000;
const excerptContext = 3;
const maxUnfoldedChanges = 150;

const methodWords: Record<Reach["method"], string> = {
  measured: "measured",
  inferred: "inferred, not measured",
  unknown: "not measured",
};

export function changeSection(reach: Reach, { diff }: Recordings): Html {
  const reachOf = new Map(reach.files.map((file) => [file.path, file]));
  const changeOf = new Map(diff?.files.map((file) => [pathOf(file), file]));
  const paths = [...new Set([...changeOf.keys(), ...reachOf.keys()])];
  // A lockfile must not crowd out the code that was measured.
  const isVital = (path: string) => (reachOf.get(path)?.method ?? "unknown") !== "unknown";
  const whole = reach.diff && html`<a href="${reach.diff}">The diff</a>`;
  return section("change", "Which code ran", [
    html`<p class="lead">${reach.summary} ${badge(reach.method === "measured" ? "plain" : "warn", methodWords[reach.method])}</p>`,
    diff &&
      reach.method !== "unknown" &&
      remark(
        html`Changed lines are marked <b class="good">✓</b> if they ran and <b class="warn">✕</b> if they did not. The others are not code, or could not be measured.`,
      ),
    bounded(paths, { room: 800_000, isVital }, (path) => fileCard(path, changeOf.get(path), reachOf.get(path))),
    whole && !diff && remark(html`${whole} could not be read.`),
    whole && diff?.isCut && remark(html`${whole} is too large to show in full.`),
  ]);
}

/** The lines around a location, when the diff has them. */
export function excerpt({ file, line }: Location, reach: Reach, { diff }: Recordings): Html | undefined {
  const changes = diff?.files
    .find((each) => pathOf(each) === file)
    ?.chunks.find(({ changes }) => changes.some((change) => headLine(change) === line))?.changes;
  if (!changes) return undefined;
  const index = changes.findIndex((change) => headLine(change) === line);
  const rows = changes.slice(Math.max(0, index - excerptContext), index + excerptContext + 1);
  const fileReach = reach.files.find(({ path }) => path === file);
  return html`<div class="file">${table(rows, fileReach, line)}</div>`;
}

const pathOf = ({ from, to }: parseDiff.File) => (to === "/dev/null" ? from : to) ?? "";

/** Such as "\ No newline at end of file", to which the parser gives the number of the line before. */
const isAnnotation = ({ content }: parseDiff.Change) => content.startsWith("\\");

function headLine(change: parseDiff.Change): number | undefined {
  if (change.type === "del" || isAnnotation(change)) return undefined;
  return change.type === "add" ? change.ln : change.ln2;
}

function fileCard(path: string, change: parseDiff.File | undefined, reach: FileReach | undefined): Html {
  const { ran = [], missed = [], method = "unknown" } = reach ?? {};
  const hedge = method === "inferred" ? "likely " : "";
  const rows = change?.chunks.flatMap((chunk) => [chunk, ...chunk.changes]) ?? [];
  const isOpen = missed.length > 0 || rows.length <= maxUnfoldedChanges;
  const ranges = [
    ran.length > 0 && remark(`Ran: ${rangeWords(ran)}`),
    missed.length > 0 && remark(`Did not run: ${rangeWords(missed)}`),
  ];
  const badges = [
    ran.length > 0 && badge("good", `${lineCount(ran)} ${hedge}ran`),
    missed.length > 0 && badge("warn", `${lineCount(missed)} ${hedge}did not run`),
    method === "unknown" && badge("plain", "not measured"),
  ];
  return html`<details class="file"${isOpen && html` open`}>
<summary><code>${path}</code> ${change && html`<span class="duration">+${change.additions} −${change.deletions}</span>`} ${badges}</summary>
${table(rows, reach) ?? (ran.length + missed.length > 0 ? ranges : remark("No lines to show."))}</details>`;
}

export const lineCount = (ranges: Ranges): number =>
  ranges.reduce((sum, [first, last]) => sum + Math.max(0, last - first + 1), 0);

const rangeWords = (ranges: Ranges) =>
  truncate(ranges.map(([first, last]) => (first === last ? first : `${first}-${last}`)).join(", "), 500);

const covers = (ranges: Ranges, line: number) =>
  ranges.slice(0, maxRanges).some(([first, last]) => first <= line && line <= last);

function table(rows: Row[], reach: FileReach | undefined, culprit?: number): Content {
  const heading = html`<thead class="spoken"><tr><th>Line</th><th>Reach</th><th>Change</th><th>Code</th></tr></thead>`;
  return bounded(
    rows,
    { room: 150_000 },
    (row) =>
      "changes" in row ? html`<tr class="hunk"><td colspan="4">${row.content}</td></tr>` : lineRow(row, reach, culprit),
    (shown) => html`<table class="diff">${heading}<tbody>${shown}</tbody></table>`,
  );
}

const reachCells = {
  ran: html`<span aria-hidden="true">✓</span><span class="spoken">ran</span>`,
  missed: html`<span aria-hidden="true">✕</span><span class="spoken">did not run</span>`,
};
const signs = { add: "+", del: "−", normal: "" };

function lineRow(change: parseDiff.Change, reach: FileReach | undefined, culprit: number | undefined): Html {
  if (isAnnotation(change)) return html`<tr class="hunk"><td colspan="4">${change.content}</td></tr>`;
  const line = headLine(change);
  const state =
    reach && line !== undefined ? (["missed", "ran"] as const).find((key) => covers(reach[key], line)) : undefined;
  const classes = [change.type, state, line !== undefined && line === culprit && "culprit"].filter(Boolean).join(" ");
  return html`<tr class="${classes}"><td>${line}</td><td>${state && reachCells[state]}</td><td>${signs[change.type]}</td><td>${change.content.slice(1)}</td></tr>`;
}
