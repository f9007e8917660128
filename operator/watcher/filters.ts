import picomatch from "picomatch";
import type { Filters } from "../../crds/watched-repository.ts";
import { type ChangedFile, maxListedFiles, type Pull } from "../github/pulls.ts";

const matches = (text: string, globs: string[]) => picomatch.isMatch(text, globs, { dot: true, nonegate: true });

/** Not as globs: `dependabot[bot]` would be a character class. */
const shares = (names: string[], listed: string[] = []) =>
  names.some((name) => listed.some((each) => each.toLowerCase() === name.toLowerCase()));

/** By all but its paths. An empty list is no filter. */
export const isWanted = ({ base, labels, author, isDraft }: Pull, filters: Filters): boolean =>
  (!isDraft || filters.drafts === true) &&
  (!filters.baseBranches?.length || matches(base.label, filters.baseBranches)) &&
  (!filters.labels?.length || shares(labels, filters.labels)) &&
  (!filters.authors?.length || shares([author], filters.authors)) &&
  !shares(labels, filters.ignoreLabels) &&
  !shares([author], filters.ignoreAuthors);

export const filtersPaths = ({ paths, ignorePaths }: Filters): boolean => Boolean(paths?.length || ignorePaths?.length);

/** A change too large for GitHub to list is run, so that padding cannot hide a file. */
export async function touchesPaths(
  files: AsyncIterable<ChangedFile>,
  { paths = [], ignorePaths = [] }: Filters,
): Promise<boolean> {
  const counts = (path: string) => (paths.length === 0 || matches(path, paths)) && !matches(path, ignorePaths);
  let listed = 0;
  for await (const { path, formerPath = path } of files) {
    if (counts(path) || counts(formerPath)) return true;
    listed += 1;
  }
  return listed >= maxListedFiles;
}
