import type { Finding, Fix } from "../../crds/report.ts";
import { redactionMark } from "../../lib/redact.ts";
import { printable } from "../../lib/text.ts";
import { digestOf } from "../../lib/token.ts";
import { inlineSuggestion } from "../../report/markdown/notices.ts";
import type { NewLineComment } from "../github/reviews.ts";
import type { Thread } from "../store/pull-records.ts";
import type { ShownLines } from "./shown-lines.ts";

const maxPatches = 3;
const maxParts = 5;
const maxPartLength = 8000;

/** It names the thread, so that a custom run withdraws only its own. */
export const suggestionPrefix = ({ name }: Thread): string => `<!-- ${name} suggestion `;

/** A comment for each edit. A patch was only run whole, so one edit that cannot be suggested keeps all of it out. */
export function suggestionsFor(findings: Finding[], thread: Thread, sha: string, shown: ShownLines): NewLineComment[] {
  const patches = findings.flatMap((finding) => {
    const { fix } = finding;
    if (!fix?.edits.length || fix.edits.length > maxParts) return [];
    if (!fix.edits.every((edit) => isCommittedAsRun(edit, shown)) || overlap(fix.edits)) return [];
    const commentOn = (edit: Edit, index: number): NewLineComment => ({
      path: edit.file,
      startLine: edit.line,
      line: edit.endLine,
      body:
        `${suggestionPrefix(thread)}${digestOf(JSON.stringify([sha, finding.id, fix.edits, index]))} -->\n` +
        inlineSuggestion(finding, fix, edit, sha),
    });
    return [fix.edits.map(commentOn)];
  });
  return patches.slice(0, maxPatches).flat();
}

type Edit = Fix["edits"][number];

/** Markdown has no way to say how a line ends, and an empty block removes lines, so it cannot stand for a blank one. */
function isCommittedAsRun(edit: Edit, shown: ShownLines): boolean {
  const { text } = edit;
  const replacesPlainLines = shown.at(edit)?.every((line) => line.endsWith("\n") && !line.includes("\r")) ?? false;
  const isWholeLines = text === "" || (text.endsWith("\n") && text.trim() !== "");
  const isIntact = text === printable(text) && !/\p{Cs}/u.test(text) && !text.includes(redactionMark);
  return replacesPlainLines && isWholeLines && isIntact && text.length <= maxPartLength;
}

const overlap = (edits: Edit[]) =>
  edits.some((a, index) =>
    edits.slice(index + 1).some((b) => a.file === b.file && a.line <= b.endLine && b.line <= a.endLine),
  );
