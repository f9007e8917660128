// What the pull request says while there is no verdict, and on a line of the diff.
import type { Finding, Fix } from "../../crds/report.ts";
import { paragraphs, plural } from "../../lib/text.ts";
import { fixStanding } from "../review-words.ts";
import { shortSha } from "../words.ts";
import { type FindingOptions, findingSection } from "./finding.ts";
import { fixFacts } from "./fix.ts";
import type { Known } from "./history.ts";
import { bullets, code, codeBlock, fenced, prose } from "./markup.ts";

export const queuedNotice = (headSha: string, history: Known[], pageUrl?: string): string =>
  pendingNotice(`Trialrun will run ${code(shortSha(headSha))} when a sandbox is free`, history, pageUrl);

export const runningNotice = (headSha: string, history: Known[], pageUrl?: string): string =>
  pendingNotice(`Trialrun is running ${code(shortSha(headSha))}`, history, pageUrl);

function pendingNotice(headline: string, history: Known[], pageUrl?: string): string {
  const open = history.filter(({ fixedIn }) => !fixedIn).length;
  return paragraphs([
    `### ⏳ ${headline}`,
    `This comment will show the result.${pageUrl ? ` [Follow the run](${pageUrl})` : ""}`,
    open > 0 && `Still open from before: ${plural(open, "finding")}.`,
  ]);
}

export const approvalNotice = (headSha: string, takesCommands: boolean): string =>
  paragraphs([
    `### ✋ Trialrun waits for approval of ${code(shortSha(headSha))}`,
    takesCommands
      ? "This commit comes from a fork. Read it first. Then anyone with write permission can run it with this comment:"
      : "It runs once `spec.needsApproval` is taken off its PullRequestRun.",
    takesCommands && codeBlock(`/trialrun approve ${headSha}`),
  ]);

export const stoppedNotice = (headSha: string): string =>
  `### ➖ Trialrun has no verdict on ${code(shortSha(headSha))}\n\nThe run was removed or replaced before it had one.`;

export const skippedNotice = (headSha: string): string =>
  `### ➖ Trialrun skipped ${code(shortSha(headSha))}\n\nNo changed file matches the path filters. The comment \`/trialrun\` runs it anyway.`;

export const reviewSummary = (failures: number, suggestions: number, notes: number): string =>
  [
    failures > 0 && `Trialrun traced ${plural(failures, "failure")} to this diff.`,
    suggestions > 0 && `Trialrun has ${plural(suggestions, "suggestion")}, from its own patches that passed.`,
    notes > 0 && `Trialrun left ${plural(notes, "note")} on what it only read.`,
  ]
    .filter(Boolean)
    .join(" ");

/** Without the patch, which is good for one commit, while this comment may outlast many. */
export const inlineFinding = (finding: Finding, { evidenceUrl, investigation }: FindingOptions): string =>
  findingSection({ ...finding, log: undefined, fix: undefined }, { evidenceUrl, investigation });

/** GitHub commits the edit's text as it is, so the caller must have checked that it needs no cleaning. */
export function inlineSuggestion({ id, title }: Finding, fix: Fix, edit: Fix["edits"][number], sha: string): string {
  const { edits } = fix;
  return paragraphs([
    `**A patch that passed** on top of ${code(shortSha(sha))}, for ${code(id)}: ${prose(title)}`,
    fenced(edit.text.replace(/\n$/, ""), "suggestion"),
    edits.length > 1 &&
      `**Part ${edits.indexOf(edit) + 1} of ${edits.length}.** They were only run together, so add them all to one batch.`,
    bullets(fixFacts(fix)),
    fixStanding,
  ]);
}

export const withdrawnSuggestion =
  "➖ A patch was suggested here. It no longer stands: Trialrun's comment on this pull request has the latest result.";

export const inlineFixed = ({ title }: Known, fixedIn: string): string =>
  `✅ Fixed in ${code(shortSha(fixedIn))}, where its replay passed: ${prose(title)}`;
