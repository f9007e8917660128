import type parseDiff from "parse-diff";
import { bounded, type Content, type Html, html } from "./markup.ts";

/** A line of the diff, or the header of a hunk. */
export type Row = parseDiff.Change | parseDiff.Chunk;

const marks = {
  ran: html`<span aria-hidden="true">✓</span><span class="spoken">ran</span>`,
  missed: html`<span aria-hidden="true">✕</span><span class="spoken">did not run</span>`,
  culprit: html`<span aria-hidden="true">→</span><span class="spoken">the failure's line</span>`,
};
const signs = { add: "+", del: "−", normal: "" };

/** Takes a line's number in head's file. */
type MarkOf = (line: number) => keyof typeof marks | undefined;

export const pathOf = ({ from, to }: parseDiff.File): string => (to === "/dev/null" ? from : to) ?? "";

/** Such as "\ No newline at end of file", to which the parser gives the number of the line before. */
const isAnnotation = ({ content }: parseDiff.Change) => content.startsWith("\\");

export function headLine(change: parseDiff.Change): number | undefined {
  if (change.type === "del" || isAnnotation(change)) return undefined;
  return change.type === "add" ? change.ln : change.ln2;
}

export function diffTable(rows: Row[], markOf: MarkOf): Content {
  const heading = html`<thead class="spoken"><tr><th>Line</th><th>Mark</th><th>Change</th><th>Code</th></tr></thead>`;
  return bounded(
    rows,
    { room: 150_000 },
    (row) => tableRow(row, markOf),
    (shown) => html`<table class="diff">${heading}<tbody>${shown}</tbody></table>`,
  );
}

function tableRow(row: Row, markOf: MarkOf): Html {
  if ("changes" in row || isAnnotation(row)) return html`<tr class="hunk"><td colspan="4">${row.content}</td></tr>`;
  const line = headLine(row);
  const mark = line === undefined ? undefined : markOf(line);
  const cells = [line, mark && marks[mark], signs[row.type], row.content.slice(1)];
  return html`<tr class="${mark ?? row.type}">${cells.map((cell) => html`<td>${cell}</td>`)}</tr>`;
}
