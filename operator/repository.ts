/** One spelling for each repository, so that policy judges the very URL that is then fetched. */
export function canonicalRepository(repository: string): string {
  const { origin, pathname } = new URL(repository);
  return origin + pathname.replace(/(\.git)?\/?$/, "");
}

/** GitHub's names ignore case. */
export const isSameRepository = (a: string, b: string): boolean =>
  URL.canParse(a) && URL.canParse(b) && canonicalRepository(a).toLowerCase() === canonicalRepository(b).toLowerCase();
