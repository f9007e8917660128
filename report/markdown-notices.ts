// What the pull request says while there is no verdict, and on a line of the diff.
import type { Finding } from "../crds/report.ts";
import { plural } from "../lib/text.ts";
import { type FindingOptions, findingSection } from "./markdown-finding.ts";
import type { Known } from "./markdown-history.ts";
import { code, codeBlock, paragraphs, prose } from "./markdown-text.ts";
import { shortSha } from "./words.ts";

export function runningNotice(headSha: string, history: Known[]): string {
  const open = history.filter(({ fixedIn }) => !fixedIn).length;
  return paragraphs([
    `### ⏳ Trialrun is running ${code(shortSha(headSha))}`,
    "This comment will show the result.",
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

export const inlineFinding = (finding: Finding, { evidenceUrl }: FindingOptions): string =>
  findingSection({ ...finding, log: undefined }, { evidenceUrl });

export const inlineFixed = ({ title }: Known, fixedIn: string): string =>
  `✅ Fixed in ${code(shortSha(fixedIn))}, where its replay passed: ${prose(title)}`;
