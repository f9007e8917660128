// What our comments on findings and notes say, when they are new and later.
import type { Dismissal } from "../../crds/pull-request-run.ts";
import type { Finding, Note, Report } from "../../crds/report.ts";
import { digestOf } from "../../lib/token.ts";
import { howToDismiss } from "../../report/markdown/feedback.ts";
import type { Known } from "../../report/markdown/history.ts";
import type { EvidenceUrl } from "../../report/markdown/markup.ts";
import { inlineNote } from "../../report/markdown/notes.ts";
import { inlineFinding, inlineFixed } from "../../report/markdown/notices.ts";
import { investigationOf } from "../../report/select.ts";
import type { LineComment, NewLineComment } from "../github/reviews.ts";
import { findingSubject, noteSubject, type Subject, subjectIn, tagOf } from "../memory/feedback/subject.ts";
import type { Thread } from "../store/pull-records.ts";
import { marked } from "./dismissals.ts";
import type { ShownLines } from "./shown-lines.ts";

export interface Review {
  thread: Thread;
  sha: string;
  report: Report;
  /** Introduced and not dismissed, whether or not they block. */
  open: Finding[];
  history: Known[];
  dismissed?: Dismissal[];
  evidenceUrl?: EvidenceUrl;
  takesCommands?: boolean;
}

export type Body = Pick<LineComment, "body">;

/** A comment of ours is known by its first line. */
export const markerIn = ({ body }: Body): string => body.slice(0, body.indexOf("\n") + 1);
const findingMarker = (id: string) => `<!-- trialrun finding ${id} -->\n`;

/** Each finding and note has one comment, for good. It is rewritten when that is fixed, is dismissed or comes back. */
export function stateOf(comment: Body, review: Review): Body | undefined {
  const { history, open, report } = review;
  const marker = markerIn(comment);
  const subject = subjectIn(comment.body);
  const known = history.find(({ id }) => findingMarker(id) === marker);
  if (known?.fixedIn) return { body: marker + inlineFixed(known, known.fixedIn) + (subject ? tagOf(subject) : "") };
  const id = (known ?? subject)?.id;
  if (!id) return undefined;
  const dismissal = dismissalOf(id, review);
  const finding = open.find((each) => each.id === id);
  if (finding && !dismissal) return { body: findingBody(finding, review) };
  const isCurrent = dismissal || report.notes.some((note) => note.id === id);
  return isCurrent ? { body: marker + marked(comment.body.slice(marker.length), dismissal) } : undefined;
}

/** One from memory does not count for a finding that blocks all the same. */
function dismissalOf(id: string, { dismissed = [], report: { findings, dismissedNotes = [] } }: Review) {
  const earlier = [...findings.filter(({ blocking }) => !blocking), ...dismissedNotes].find((each) => each.id === id);
  const { reason = "", origin } = earlier?.dismissed ?? {};
  return dismissed.find((each) => each.id === id) ?? (origin && { by: origin.by, reason });
}

const askingForFeedback = (subject: Subject | undefined, { takesCommands }: Review) =>
  subject ? (takesCommands ? `\n\n${howToDismiss(subject.id)}` : "") + tagOf(subject) : "";

/** A reaction is too slight to make a check pass, so a finding that blocks has no tag. */
function findingBody(finding: Finding, review: Review): string {
  const { report, evidenceUrl } = review;
  const text = inlineFinding(finding, { evidenceUrl, investigation: investigationOf(finding, report) });
  const subject = finding.blocking ? undefined : findingSubject(finding);
  return findingMarker(finding.id) + text + askingForFeedback(subject, review);
}

export function findingComment(finding: Finding, review: Review, shown: ShownLines): NewLineComment[] {
  const { location } = finding;
  if (!location || !shown.at(location)) return [];
  return [{ path: location.file, line: location.line, body: findingBody(finding, review) }];
}

/** A model words a note anew for each commit, and its line moves. So it is known by its code, and the rule it cites. */
export function noteComment(note: Note, review: Review, shown: ShownLines): NewLineComment[] {
  const { location, rule } = note;
  const [code] = (location && shown.at(location)) ?? [];
  if (!location || code === undefined) return [];
  const digest = digestOf(JSON.stringify([location.file, code.trim(), ...(rule ? [rule.id] : [])]));
  const body = `<!-- trialrun note ${digest} -->\n${inlineNote(note)}${askingForFeedback(noteSubject(note), review)}`;
  return [{ path: location.file, line: location.line, body }];
}
