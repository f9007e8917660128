import { posix } from "node:path";

/** One spelling for each repository, so that policy judges the very URL that is then fetched. */
export function canonicalRepository(repository: string): string {
  const { origin, pathname } = new URL(repository);
  // Node 20's parser leaves `/.a/../b` as it is.
  const shorter = origin + posix.normalize(pathname).replace(/(\.git)?\/?$/, "");
  // What is left may end in `.git` again, or in `..`.
  return shorter === repository || !URL.canParse(shorter) ? shorter : canonicalRepository(shorter);
}

/** GitHub's names ignore case. */
export const isSameRepository = (a: string, b: string): boolean =>
  URL.canParse(a) && URL.canParse(b) && canonicalRepository(a).toLowerCase() === canonicalRepository(b).toLowerCase();
