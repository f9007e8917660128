import type { Note, Report } from "../crds/report.ts";
import { code, prose, rows } from "./markdown-text.ts";
import { noteSources, noteTitles } from "./review-words.ts";
import { notesOn } from "./select.ts";
import { locationWords } from "./words.ts";

export const noteRow = ({ text, location }: Note): string =>
  `- ${location ? `${code(locationWords(location), 150)}: ` : ""}${prose(text, 400)}`;

export function reviewerNotes(report: Report, basis: NonNullable<Note["basis"]>): string | undefined {
  const list = rows(notesOn(report, basis), { room: 2500 }, noteRow);
  return list ? `**${noteTitles[basis]}** (${noteSources[basis]}):\n\n${list}` : undefined;
}

export const inlineNote = ({ text }: Note): string =>
  `**${noteTitles.read}** (${noteSources.read}): ${prose(text, 600)}`;
