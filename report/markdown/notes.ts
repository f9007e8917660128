import type { Note, Report } from "../../crds/report.ts";
import { paragraphs } from "../../lib/text.ts";
import { dismissedNotesTitle } from "../memory-words.ts";
import { noteSources, noteTitles } from "../review-words.ts";
import { notesOn } from "../select.ts";
import { locationWords } from "../words.ts";
import { code, folded, prose, rows } from "./markup.ts";
import { dismissalText, originLink } from "./memory.ts";

const ruleText = ({ id, text, origin }: NonNullable<Note["rule"]>) =>
  `Rule ${code(id, 20)} (${originLink(origin)}): ${prose(text, 400)}`;

const idText = ({ id }: Note) => (id ? ` · ID ${code(id, 20)}` : "");

export function noteRow(note: Note): string {
  const { text, location, rule } = note;
  const place = location ? `${code(locationWords(location), 150)}: ` : "";
  return `- ${place}${prose(text, 400)}${idText(note)}${rule ? `\n  - ${ruleText(rule)}` : ""}`;
}

export function reviewerNotes(report: Report, basis: NonNullable<Note["basis"]>): string | undefined {
  const list = rows(notesOn(report, basis), { room: basis === "read" ? 5000 : 2500 }, noteRow);
  return list ? `**${noteTitles[basis]}** (${noteSources[basis]}):\n\n${list}` : undefined;
}

export function dismissedNotesFold({ dismissedNotes = [] }: Report): string | undefined {
  const list = rows(dismissedNotes, { room: 3000 }, (note) => `${noteRow(note)}\n  - ${dismissalText(note.dismissed)}`);
  return list ? folded(`${dismissedNotesTitle}: ${dismissedNotes.length}`, list) : undefined;
}

export const inlineNote = (note: Note): string =>
  paragraphs([
    `**${noteTitles.read}** (${noteSources.read}): ${prose(note.text, 600)}${idText(note)}`,
    note.rule && ruleText(note.rule),
  ]);
