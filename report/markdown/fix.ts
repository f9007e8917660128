import { posix } from "node:path";
import type { Fix } from "../../crds/report.ts";
import { paragraphs } from "../../lib/text.ts";
import { fixDiff, type Patches } from "../patches.ts";
import { applyCommand, checkedWords, fixStanding } from "../review-words.ts";
import { bullets, code, codeBlock, type EvidenceUrl, folded, prose } from "./markup.ts";

/** A longer diff would push the next finding off the screen. */
const maxUnfoldedLines = 20;

export interface FixOptions {
  evidenceUrl?: EvidenceUrl;
  patches?: Patches;
}

export function fixSection(fix: Fix, { evidenceUrl, patches }: FixOptions): string {
  const diff = fixDiff(fix, patches);
  const block = codeBlock(diff, 4000, "diff");
  return paragraphs([
    `**A patch that passed.** ${fixStanding}`,
    bullets([
      ...fixFacts(fix),
      evidenceUrl
        ? `**To apply it:** save [the patch](${evidenceUrl(fix.patch)}) and run ${code(applyCommand(posix.basename(fix.patch)))}`
        : `**To apply it:** ${code(applyCommand(fix.patch))}`,
    ]),
    diff.split("\n").length > maxUnfoldedLines ? folded("The patch", block) : block,
  ]);
}

export const fixFacts = (fix: Fix): string[] => [
  `**Passed with it:** ${prose(checkedWords(fix))}`,
  `**In the model's words:** ${prose(fix.summary)}`,
];
