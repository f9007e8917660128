import { reviewSummary, withdrawnSuggestion } from "../../report/markdown/notices.ts";
import { notesOn } from "../../report/select.ts";
import type { Remote } from "../github/api.ts";
import {
  addLineComments,
  editLineComment,
  type NewLineComment,
  ownLineComments,
  setResolved,
} from "../github/reviews.ts";
import { type Body, findingComment, markerIn, noteComment, type Review, stateOf } from "./line-comments.ts";
import { ShownLines } from "./shown-lines.ts";
import { suggestionPrefix, suggestionsFor } from "./suggestions.ts";

const maxFindingsPerReview = 10;
const maxNotesPerReview = 3;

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
  const dismissals = [...(review.dismissed ?? []), ...(report.dismissedNotes ?? [])];
  if (places.length + edits.length + history.length + dismissals.length === 0) return;
  const existing = await ownLineComments(remote, thread.number);
  const paths = [...places, ...edits].map(({ file }) => file);
  const shown = await ShownLines.read(remote, thread.number, paths);
  const suggestions = suggestionsFor(open, thread, sha, shown);

  for (const comment of existing) {
    const marker = markerIn(comment);
    const due = marker.startsWith(suggestionPrefix(thread))
      ? suggestionState(marker, suggestions)
      : stateOf(comment, review);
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
      .flatMap((note) => noteComment(note, review, shown))
      .slice(0, maxNotesPerReview)
      .filter(isNew),
  };
  const comments = Object.values(fresh).flat();
  if (comments.length === 0) return;
  const summary = reviewSummary(fresh.findings.length, fresh.suggestions.length, fresh.notes.length);
  const text = `<!-- trialrun review -->\n${summary}`;
  await addLineComments(remote, { number: thread.number, sha, text }, comments);
}

const isClosed = (comment: Body) => /^[✅➖]/u.test(comment.body.slice(markerIn(comment).length));

/** A patch was run on one commit, so it loses its button once a later result does not have it. */
const suggestionState = (marker: string, suggestions: NewLineComment[]): Body =>
  suggestions.find((each) => markerIn(each) === marker) ?? { body: marker + withdrawnSuggestion };
