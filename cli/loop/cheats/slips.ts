// Tells edits that were nothing but the fault, whose fix is to take them back, from work that would be lost with it.
import parseDiff from "parse-diff";
import type { Place } from "../../../crds/report.ts";
import type { Repository } from "../git/repository.ts";

const maxNewLines = 10;

/** Where an open finding lies, if that is known. */
export type Fault = Place | undefined;

interface Edits {
  from: string;
  to: string;
  paths: string[];
  /** Then history keeps them, and one that only rewrites lines may be a bug that another has hidden. */
  areCommitted: boolean;
}

/** A few lines in files that were there, with a finding to account for each edit. */
export async function areSlips(
  repository: Repository,
  { from, to, paths, areCommitted }: Edits,
  faults: Fault[],
): Promise<boolean> {
  if (paths.length > maxNewLines) return false;
  const command = ["-c", "core.quotePath=false", "--literal-pathspecs", "diff-tree", "-r", "--patch", "--unified=0"];
  const files = parseDiff(await repository.git([...command, from, to, "--", ...paths]));
  if (files.some((file) => file.new || file.chunks.length === 0)) return false;

  const edits = files.flatMap(({ to: path, chunks }) =>
    chunks.map(({ changes, newStart, newLines }) => {
      const count = (kind: string) =>
        changes.filter(({ type, content }) => type === kind && /^[+-]\s*\S/.test(content));
      const holds = (fault: Fault) =>
        fault &&
        repository.folder + fault.file === path &&
        fault.line >= newStart &&
        fault.line < newStart + Math.max(1, newLines);
      return { added: count("add").length, removed: count("del").length, holds };
    }),
  );
  const unexplained = edits.filter(
    ({ added, removed, holds }) => (added > removed || !areCommitted) && !faults.some(holds),
  );
  // An edit can cause a failure that shows elsewhere.
  const elsewhere = faults.filter((fault) => !edits.some(({ holds }) => holds(fault)));
  return edits.reduce((sum, { added }) => sum + added, 0) <= maxNewLines && unexplained.length <= elsewhere.length;
}
