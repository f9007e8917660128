import type { Finding, Note, Report } from "../../crds/report.ts";
import { digestOf } from "../../lib/token.ts";
import type { Known } from "../../report/markdown-history.ts";
import { inlineNote } from "../../report/markdown-notes.ts";
import { inlineFinding, inlineFixed, reviewSummary, withdrawnSuggestion } from "../../report/markdown-notices.ts";
import type { EvidenceUrl } from "../../report/markdown-text.ts";
import { investigationOf, notesOn } from "../../report/select.ts";
import type { Remote } from "../github/api.ts";
import {
  addLineComments,
  editLineComment,
  type LineComment,
  type NewLineComment,
  ownLineComments,
  setResolved,
} from "../github/reviews.ts";
import type { Thread } from "../store/pull-records.ts";
import { ShownLines } from "./shown-lines.ts";
import { suggestionPrefix, suggestionsFor } from "./suggestions.ts";

const maxFindingsPerReview = 10;
const maxNotesPerReview = 3;

export interface Review {
  thread: Thread;
  sha: string;
  report: Report;
  /** Introduced and not dismissed, whether or not they block. */
  open: Finding[];
  history: Known[];
  evidenceUrl?: EvidenceUrl;
}

/** A comment of ours is known by its first line. */
const markerIn = ({ body }: { body: string }) => body.slice(0, body.indexOf("\n") + 1);
const findingMarker = (id: string) => `<!-- trialrun finding ${id} -->\n`;

/** Puts findings, patches and notes on their lines, in one review, and brings earlier comments up to date. */
export async function ensureLineComments(
  remote: Remote,
  review: Review,
  optional: (step: () => Promise<void>) => Promise<void>,
): Promise<void> {
  const { thread, sha, report, open, history } = review;
  const notes = notesOn(report, "read");
  const places = [...open, ...notes].flatMap(({ location }) => location ?? []);
  const edits = open.flatMap(({ fix }) => fix?.edits ?? []);
  if (places.length + edits.length + history.length === 0) return;
  const existing = await ownLineComments(remote, thread.number);
  const paths = [...places, ...edits].map(({ file }) => file);
  const shown = await ShownLines.read(remote, thread.number, paths);
  const suggestions = suggestionsFor(open, thread, sha, shown);

  for (const comment of existing) {
    const marker = markerIn(comment);
    const due = marker.startsWith(suggestionPrefix(thread))
      ? suggestionState(marker, suggestions)
      : findingState(marker, review);
    if (!due || due.body === comment.body) continue;
    // Only when the state changes, so that a thread that a person has resolved or reopened stays so.
    if (isClosed(comment) !== isClosed(due))
      await optional(() => setResolved(remote, thread.number, comment, isClosed(due)));
    await editLineComment(remote, { id: comment.id, body: due.body });
  }

  const posted = new Set(existing.map(markerIn));
  const isNew = (comment: NewLineComment) => !posted.has(markerIn(comment));
  const fresh = {
    findings: open
      .flatMap((finding) => findingComment(finding, review, shown))
      .filter(isNew)
      .slice(0, maxFindingsPerReview),
    suggestions: suggestions.filter(isNew),
    notes: notes
      .flatMap((note) => noteComment(note, shown))
      .slice(0, maxNotesPerReview)
      .filter(isNew),
  };
  const comments = Object.values(fresh).flat();
  if (comments.length === 0) return;
  const text = reviewSummary(fresh.findings.length, fresh.suggestions.length, fresh.notes.length);
  await addLineComments(remote, { number: thread.number, sha, text }, comments);
}

type Body = Pick<LineComment, "body">;

const isClosed = (comment: Body) => /^[✅➖]/u.test(comment.body.slice(markerIn(comment).length));

/** A patch was run on one commit, so it loses its button once a later result does not have it. */
const suggestionState = (marker: string, suggestions: NewLineComment[]): Body =>
  suggestions.find((each) => markerIn(each) === marker) ?? { body: marker + withdrawnSuggestion };

/** Each finding has one comment, for good. It is rewritten when the finding is fixed or comes back. */
function findingState(marker: string, review: Review): Body | undefined {
  const known = review.history.find(({ id }) => findingMarker(id) === marker);
  if (known?.fixedIn) return { body: marker + inlineFixed(known, known.fixedIn) };
  const finding = review.open.find(({ id }) => id === known?.id);
  return finding && { body: findingBody(finding, review) };
}

const findingBody = (finding: Finding, { report, evidenceUrl }: Review) =>
  findingMarker(finding.id) + inlineFinding(finding, { evidenceUrl, investigation: investigationOf(finding, report) });

function findingComment(finding: Finding, review: Review, shown: ShownLines): NewLineComment[] {
  const { location } = finding;
  if (!location || !shown.at(location)) return [];
  return [{ path: location.file, line: location.line, body: findingBody(finding, review) }];
}

/** A model words a note anew for each commit, and its line moves. So it is known by the code that it is about. */
function noteComment(note: Note, shown: ShownLines): NewLineComment[] {
  const { location } = note;
  const [code] = (location && shown.at(location)) ?? [];
  if (!location || code === undefined) return [];
  const marker = `<!-- trialrun note ${digestOf(JSON.stringify([location.file, code.trim()]))} -->\n`;
  return [{ path: location.file, line: location.line, body: marker + inlineNote(note) }];
}
