import type { Dismissed } from "../../crds/memory.ts";
import type { Finding, FindingKind, Note } from "../../crds/report.ts";
import { oneLine, shorten } from "../../lib/text.ts";
import { likeness } from "./likeness.ts";

export type Dismissal = NonNullable<Finding["dismissed"]>;

/** A line as reports and memory hold it, so that indentation does not tell two apart. */
export const codeOf = (line: string): string => shorten(oneLine(line), 300);

const graveKinds: FindingKind[] = ["crash", "hang", "server-error", "leaked-decoy", "build-failure", "start-failure"];

/** A finding of such a kind blocks even if it was dismissed. */
export const isGrave = ({ kind }: Pick<Finding, "kind">): boolean => graveKinds.includes(kind);

/** A dismissed finding that is still shown, but affects neither verdict nor score. */
export const isExcused = (finding: Finding): boolean => finding.dismissed !== undefined && !isGrave(finding);

/**
 * Whether `failure` may be merged into a finding with the same cause. A crash must not disappear into a dismissed one.
 */
export const mayStandFor = (finding: Finding, failure: Pick<Finding, "kind">): boolean =>
  !isExcused(finding) || !isGrave(failure);

const dismissalOf = (entry?: Dismissed): Dismissal | undefined =>
  entry && { reason: entry.reason, origin: entry.origin };

/** An id names only the kind of failure and where it shows, so the same id at other code is another bug. */
export function withDismissal(finding: Finding, all: Dismissed[]): Finding {
  const agree = (a?: string, b?: string) => !a || !b || codeOf(a) === codeOf(b);
  const dismissed = dismissalOf(
    all.findLast(
      ({ subject, id, file, code }) =>
        subject === "finding" && id === finding.id && agree(file, finding.location?.file) && agree(code, finding.code),
    ),
  );
  if (!dismissed || finding.attribution === "fixed") return finding;
  return { ...finding, dismissed, blocking: finding.blocking && isGrave(finding) };
}

const nearby = 5;
const alike = 0.5;

/**
 * With `lines` of its file, a note also matches by similar words, since a model seldom repeats its wording or its line.
 */
export function dismissalOfNote(note: Note, all: Dismissed[], lines?: string[]): Dismissal | undefined {
  const { file, line = 1 } = note.location ?? {};
  const around = lines?.slice(Math.max(line - 1 - nearby, 0), line + nearby).map(codeOf);
  function isReworded({ code, text, rule }: Dismissed): boolean {
    if (!lines || !around) return false;
    const isNear = code !== undefined && around.includes(codeOf(code));
    const isGone = code === undefined || !lines.some((one) => codeOf(one) === codeOf(code));
    if (isNear) return likeness(text, note.text) >= alike || (rule !== undefined && rule === note.rule?.id);
    // Its line has been edited since, and so only the words can tell.
    return isGone && likeness(text, note.text) >= (1 + alike) / 2;
  }
  const matches = (entry: Dismissed) =>
    entry.id === note.id ||
    (entry.file === file && ((entry.code !== undefined && codeOf(entry.code) === note.code) || isReworded(entry)));
  return dismissalOf(all.findLast((entry) => entry.subject === "note" && matches(entry)));
}
