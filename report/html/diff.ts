import type parseDiff from "parse-diff";
import type { Location, Reach } from "../../crds/report.ts";
import { sum } from "../../lib/lists.ts";
import { truncate } from "../../lib/text.ts";
import { diffTable, headLine, pathOf } from "./diff-table.ts";
import { bounded, type Html, html, remark } from "./markup.ts";
import { badge, section } from "./parts.ts";
import type { Recordings } from "./recordings.ts";

type FileReach = Reach["files"][number];
type Ranges = FileReach["ran"];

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
export function excerpt({ file, line }: Location, { diff }: Recordings): Html | undefined {
  const changes = diff?.files
    .find((each) => pathOf(each) === file)
    ?.chunks.find(({ changes }) => changes.some((change) => headLine(change) === line))?.changes;
  if (!changes) return undefined;
  const index = changes.findIndex((change) => headLine(change) === line);
  const rows = changes.slice(Math.max(0, index - excerptContext), index + excerptContext + 1);
  return html`<div class="file">${diffTable(rows, (each) => (each === line ? "culprit" : undefined))}</div>`;
}

function fileCard(path: string, change: parseDiff.File | undefined, reach: FileReach | undefined): Html {
  const { ran = [], missed = [], method = "unknown" } = reach ?? {};
  const hedge = method === "inferred" ? "likely " : "";
  const rows = change?.chunks.flatMap((chunk) => [chunk, ...chunk.changes]) ?? [];
  const markOf = (line: number) => (covers(missed, line) ? "missed" : covers(ran, line) ? "ran" : undefined);
  const isOpen = missed.length > 0 || rows.length <= maxUnfoldedChanges;
  const ranges = [
    ran.length > 0 && remark(`Lines that ${hedge}ran: ${rangeWords(ran)}`),
    missed.length > 0 && remark(`Lines that ${hedge}did not run: ${rangeWords(missed)}`),
  ];
  const badges = [
    ran.length > 0 && badge("good", `${lineCount(ran)} ${hedge}ran`),
    missed.length > 0 && badge("warn", `${lineCount(missed)} ${hedge}did not run`),
    method === "unknown" && badge("plain", "not measured"),
    method === "inferred" && ran.length === 0 && badge("plain", "likely ran"),
  ];
  return html`<details class="file"${isOpen && html` open`}>
<summary><code>${path}</code> ${change && html`<span class="duration">+${change.additions} −${change.deletions}</span>`} ${badges}</summary>
${diffTable(rows, markOf) ?? (ran.length + missed.length > 0 ? ranges : remark("No lines to show."))}</details>`;
}

export const lineCount = (ranges: Ranges): number => sum(ranges.map(([first, last]) => Math.max(0, last - first + 1)));

const rangeWords = (ranges: Ranges) =>
  truncate(ranges.map(([first, last]) => (first === last ? first : `${first}-${last}`)).join(", "), 500);

const covers = (ranges: Ranges, line: number) =>
  ranges.slice(0, maxRanges).some(([first, last]) => first <= line && line <= last);
