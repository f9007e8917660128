import { GitError } from "../../../runner/project/git.ts";
import type { Checkpoint, Snapshot } from "./checkpoint.ts";
import { fieldsOf, nulSeparated, ownIdentity, pathsOf, type Repository } from "./repository.ts";

export type Committed = { commit: string } | { complaint: string };

export interface Work {
  checkpoint: Checkpoint;
  after: Snapshot;
  /** What the round changed. */
  paths: string[];
}

/** Commits a round's files and no others, on a checkout that is rewound. The user's hooks run, and may refuse. */
export async function commitRound(
  repository: Repository,
  work: Work,
  message: string,
  signal: AbortSignal,
): Promise<Committed> {
  const { checkpoint, after, paths } = work;
  const withPaths = (args: string[], list: string[], options = {}) =>
    // Hooks would inherit --literal-pathspecs.
    repository.git([...args, "--pathspec-from-file=-", "--pathspec-file-nul"], {
      input: nulSeparated(list.map((path) => `:(literal)${path}`)),
      ...options,
    });
  try {
    const { head } = checkpoint.before;
    const start = (await hasOwnCommits(repository, work)) ? after.head : head;
    await repository.git(["update-ref", "-m", "trialrun loop: the command's commits", "HEAD", start, head]);
    await withPaths(["reset", "--quiet", after.tree], paths);
    const ofRound = new Set(paths);
    const left = pathsOf(await repository.changes(start, after.tree)).filter((path) => ofRound.has(path));
    if (left.length > 0) {
      const env = (await hasIdentity(repository)) ? {} : ownIdentity;
      await withPaths(["commit", "--quiet", "--only", "--message", message], left, { env, signal });
      // A hook that formats has staged its edits in the commit's own index only.
      await withPaths(["reset", "--quiet", "HEAD"], left);
    }
    return { commit: (await repository.place()).head };
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    await checkpoint.rewind();
    return { complaint: error.message };
  }
}

/** The command's commits are kept unless they took in other files: the user's, the output, or ignored ones. */
async function hasOwnCommits(repository: Repository, { checkpoint, after, paths }: Work): Promise<boolean> {
  const range = `${checkpoint.before.head}..${after.head}`;
  const log = await repository.git([
    "log",
    "--no-show-signature",
    "--format=",
    "--name-only",
    "--no-renames",
    "-z",
    range,
  ]);
  const ofRound = new Set(paths);
  return fieldsOf(log).every((path) => ofRound.has(path));
}

async function hasIdentity(repository: Repository): Promise<boolean> {
  return Boolean(
    (await repository.ask("var", "GIT_AUTHOR_IDENT")) && (await repository.ask("var", "GIT_COMMITTER_IDENT")),
  );
}
