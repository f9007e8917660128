import parseDiff from "parse-diff";
import type { Finding } from "../../crds/report.ts";
import { plural } from "../../lib/text.ts";
import type { FindingOptions } from "../../report/markdown-finding.ts";
import type { Known } from "../../report/markdown-history.ts";
import { inlineFinding, inlineFixed } from "../../report/markdown-notices.ts";
import type { Remote } from "../github/api.ts";
import { changedFiles } from "../github/pulls.ts";
import { addLineComments, editLineComment, ownLineComments, setResolved } from "../github/reviews.ts";

const maxPerReview = 10;

export interface Review {
  number: number;
  sha: string;
  standing: Finding[];
  history: Known[];
  options: FindingOptions;
}

/** Each finding gets one comment on its line, for good. It is rewritten when the finding is fixed or comes back. */
export async function ensureLineComments(
  remote: Remote,
  { number, sha, standing, history, options }: Review,
  optional: (step: () => Promise<void>) => Promise<void>,
): Promise<void> {
  const located = standing.filter(({ location }) => location);
  if (located.length === 0 && !history.some(({ fixedIn }) => fixedIn)) return;
  const existing = await ownLineComments(remote, number);
  const markerOf = (id: string) => `<!-- trialrun finding ${id} -->\n`;
  const commentOf = (id: string) => existing.find(({ body }) => body.startsWith(markerOf(id)));

  for (const known of history) {
    const comment = commentOf(known.id);
    const finding = standing.find(({ id }) => id === known.id);
    const text = known.fixedIn ? inlineFixed(known, known.fixedIn) : finding && inlineFinding(finding, options);
    if (!comment || !text || comment.body === markerOf(known.id) + text) continue;
    // Only when the state changes, so that a thread that a person has resolved or reopened stays so.
    const saysFixed = comment.body.startsWith(`${markerOf(known.id)}✅`);
    if (saysFixed !== Boolean(known.fixedIn)) await optional(() => setResolved(remote, number, comment, !saysFixed));
    await editLineComment(remote, { id: comment.id, body: markerOf(known.id) + text });
  }

  const fresh = located.filter(({ id }) => !commentOf(id));
  const comments = (await inDiff(remote, number, fresh)).slice(0, maxPerReview).map(({ finding, ...place }) => ({
    ...place,
    body: markerOf(finding.id) + inlineFinding(finding, options),
  }));
  if (comments.length === 0) return;
  await addLineComments(
    remote,
    { number, sha, text: `Trialrun traced ${plural(comments.length, "failure")} to this diff.` },
    comments,
  );
}

/** GitHub refuses a whole review for one line that is in no hunk. */
async function inDiff(remote: Remote, number: number, findings: Finding[]) {
  const places: { finding: Finding; path: string; line: number }[] = [];
  const sought = new Set(findings.map(({ location }) => location?.file));
  if (sought.size === 0) return places;
  for await (const { path, patch = "" } of changedFiles(remote, number)) {
    if (!sought.delete(path)) continue;
    const hunks = parseDiff(patch).flatMap(({ chunks }) => chunks);
    for (const finding of findings) {
      const line = finding.location?.file === path ? finding.location.line : 0;
      const isShown = hunks.some(({ newStart, newLines }) => line >= newStart && line < newStart + newLines);
      if (line > 0 && isShown) places.push({ finding, path, line });
    }
    if (sought.size === 0) break;
  }
  return places;
}
