import type { GuardRun, Note, Report } from "../../crds/report.ts";
import {
  type Dismissal,
  dismissalWords,
  dismissedNotesTitle,
  guardsTitle,
  guardTally,
  guardWords,
  ruleWords,
} from "../memory-words.ts";
import { noteSources, noteTitles } from "../review-words.ts";
import { notesOn } from "../select.ts";
import { locationWords } from "../words.ts";
import { brief, maxListed, moreLine, type Paint, type Style, section } from "./layout.ts";

function linesOf(notes: (Note & { dismissed?: Dismissal })[], paint: Paint): string[] {
  const lines = notes
    .slice(0, maxListed)
    .flatMap(({ id, text, location, rule, dismissed }) => [
      `- ${brief(location ? `${locationWords(location)}: ${text}` : text, 600)}${id ? ` ${paint("dim", `[${brief(id, 20)}]`)}` : ""}`,
      ...[rule && ruleWords(rule), dismissed && dismissalWords(dismissed)].flatMap((line) =>
        line ? [`  ${brief(line, 1200)}`] : [],
      ),
    ]);
  return [...lines, ...moreLine(notes.length - maxListed)];
}

export const noteLines = (report: Report, basis: Note["basis"], paint: Paint): string[] =>
  section(
    paint,
    basis ? `${noteTitles[basis]} (${noteSources[basis]})` : "Notes",
    linesOf(notesOn(report, basis), paint),
  );

export const dismissedNoteLines = ({ dismissedNotes = [] }: Report, paint: Paint): string[] =>
  section(paint, dismissedNotesTitle, linesOf(dismissedNotes, paint));

const guardMarks: Record<GuardRun["result"], [Style, string]> = {
  back: ["red", "✗"],
  stale: ["yellow", "?"],
  "not-run": ["dim", "-"],
  held: ["green", "✓"],
};

export function guardLines({ guards }: Report, paint: Paint): string[] {
  if (!guards) return [];
  const rank = ({ result }: GuardRun) => Object.keys(guardMarks).indexOf(result);
  const lines = guards.entries
    .toSorted((a, b) => rank(a) - rank(b))
    .slice(0, maxListed)
    .map(
      (guard) =>
        `${paint(...guardMarks[guard.result])} ${brief(guardWords(guard), 600)} ${paint("dim", `[${brief(guard.id, 20)}]`)}`,
    );
  const more = moreLine(guards.entries.length - maxListed);
  return [paint("bold", `${guardsTitle}: ${guardTally(guards)}`), ...[...lines, ...more].map((line) => `  ${line}`)];
}
