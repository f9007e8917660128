import type { Dismissal } from "../../crds/pull-request-run.ts";
import type { Report } from "../../crds/report.ts";
import type { Origin } from "../../crds/rule.ts";
import { code, prose } from "../../report/markdown/markup.ts";
import { isWeighty, notesOn } from "../../report/select.ts";
import { findingSubject, noteSubject, type Subject } from "../memory/feedback/subject.ts";

const maxSubjects = 200;

/** What can be dismissed on a pull request. A note of an earlier commit still has its line comment. */
export function updateSubjects(known: Subject[], report: Report): Subject[] {
  const notes = notesOn(report, "read").flatMap((note) => noteSubject(note) ?? []);
  const current = [...report.findings.filter(isWeighty).map(findingSubject), ...notes];
  return [...current, ...known.filter(({ id }) => !current.some((one) => one.id === id))].slice(0, maxSubjects);
}

/** The report as it would be had the run known of the notes that were dismissed since. */
export function withNotesDismissed(report: Report, dismissals: Dismissal[] = []): Report {
  const dismissed = report.notes.flatMap((note) => {
    const { by, reason = "" } = dismissals.find(({ id }) => id === note.id) ?? {};
    const origin: Origin = { kind: "dismissal", label: "this pull request", by };
    return by === undefined ? [] : { ...note, dismissed: { reason, origin } };
  });
  if (dismissed.length === 0) return report;
  const notes = report.notes.filter((note) => !dismissed.some(({ id }) => id === note.id));
  return { ...report, notes, dismissedNotes: [...dismissed, ...(report.dismissedNotes ?? [])] };
}

/** A line comment's text below its marker, headed by its dismissal if it has one, and by no earlier one. */
export function marked(text: string, dismissal?: { by?: string; reason: string }): string {
  const plain = text.replace(/^➖ \*\*Dismissed\*\*.*\n\n/, "");
  if (!dismissal) return plain;
  return `➖ **Dismissed**${dismissal.by ? ` by ${code(dismissal.by, 50)}` : ""}: ${prose(dismissal.reason)}\n\n${plain}`;
}
