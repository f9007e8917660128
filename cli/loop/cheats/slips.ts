// A slip is a small edit that is nothing but the fault, so that reverting it is a fair fix. Reverting anything more
// throws work away.

import parseDiff from "parse-diff";
import type { Place, Reach } from "../../../crds/report.ts";
import { sum } from "../../../lib/lists.ts";
import type { Repository } from "../git/repository.ts";

const maxNewLines = 10;

/** What the last run knows of the change. */
export interface Blame {
  /** Where each open finding lies, if that is known. */
  faults: (Place | undefined)[];
  reached: Pick<Reach["files"][number], "path" | "ran">[];
}

interface Edits {
  from: string;
  to: string;
  paths: string[];
  /** Reverting committed edits loses nothing for good, so less proof is asked. */
  areCommitted: boolean;
}

/** A few lines in files that were there, with a finding to account for each edit. */
export async function areSlips(
  repository: Repository,
  { from, to, paths, areCommitted }: Edits,
  { faults, reached }: Blame,
): Promise<boolean> {
  if (paths.length > maxNewLines) return false;
  const command = ["-c", "core.quotePath=false", "--literal-pathspecs", "diff-tree", "-r", "--patch", "--unified=0"];
  const files = parseDiff(await repository.git([...command, from, to, "--", ...paths]));
  if (files.some((file) => file.new || file.chunks.length === 0)) return false;

  const edits = files.flatMap(({ to: path, chunks }) =>
    chunks.map(({ changes, newStart, newLines }) => {
      const count = (sign: RegExp) => changes.filter(({ content }) => sign.test(content)).length;
      const [added, removed] = [count(/^\+\s*\S/), count(/^-\s*\S/)];
      const meets = (file: string, [first, last]: [number, number]) =>
        repository.folder + file === path && last >= newStart && first < newStart + Math.max(1, newLines);
      const hasRun = reached.some((file) => file.ran.some((lines) => meets(file.path, lines)));
      return {
        added,
        // A rewritten line that nothing has reached may be a bug that another one hides.
        needsFinding: !areCommitted || added > removed || hasRun,
        holds: (fault: Place | undefined) => fault && meets(fault.file, [fault.line, fault.line]),
      };
    }),
  );
  const unexplained = edits.filter(({ needsFinding, holds }) => needsFinding && !faults.some(holds));
  // An edit can cause a failure that shows elsewhere.
  const elsewhere = faults.filter((fault) => !edits.some(({ holds }) => holds(fault)));
  return sum(edits.map(({ added }) => added)) <= maxNewLines && unexplained.length <= elsewhere.length;
}
