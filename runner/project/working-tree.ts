import { randomUUID } from "node:crypto";
import { copyFile, rm, stat, utimes } from "node:fs/promises";
import { join, relative, resolve } from "node:path";
import { RunError } from "../../crds/verdict.ts";
import { GitError, type GitOptions, git, gitOrNothing } from "./git.ts";
import type { ObjectStore } from "./source.ts";

export const quietly = ["-c", "core.splitIndex=false", "-c", "core.safecrlf=false", "-c", "core.hooksPath=/dev/null"];

/**
 * Records the files under `cwd` as they are now, with an index and objects of our own, and gives the repository's tree.
 * Ignored files stay out, and so do `ownFiles`.
 */
export async function recordWorkingTree(
  theirOptions: GitOptions & { cwd: string },
  store: ObjectStore,
  ownFiles: string[],
): Promise<string> {
  const { cwd } = theirOptions;
  await refuseConflicts(theirOptions);
  const index = join(store.dir, `working-index-${randomUUID()}`);
  const theirs = resolve(cwd, await git(["rev-parse", "--git-path", "index"], theirOptions));
  const written = await stat(theirs).catch(() => undefined);
  if (written) {
    await copyFile(theirs, index);
    // Git distrusts entries as young as the index itself, so a newer copy could hide an edit.
    await utimes(index, written.atime, written.mtime);
  }
  const options = { ...theirOptions, env: { GIT_INDEX_FILE: index, GIT_OBJECT_DIRECTORY: join(store.dir, "objects") } };
  // What a sparse checkout leaves out stays as it is committed, and what was written outside its cone counts.
  const isSparse = (await gitOrNothing(["config", "--bool", "core.sparseCheckout"], theirOptions)) === "true";
  const flags = ["--all", "--ignore-errors", ...(isSparse ? ["--sparse"] : [])];
  await git([...quietly, "add", ...flags, "--", ".", ":(exclude,glob)**/node_modules/**"], options).catch(refuseUnread);
  const inside = ownFiles.map((path) => relative(cwd, path)).filter((path) => !path.startsWith(".."));
  if (inside.length > 0) await git([...quietly, "--literal-pathspecs", "reset", "--quiet", "--", ...inside], options);
  return git([...quietly, "write-tree"], options).finally(() => rm(index, { force: true }));
}

/** Conflict markers would be taken for the change's own syntax errors. */
async function refuseConflicts(options: GitOptions): Promise<void> {
  const [, path] = /\t([^\0]+)/.exec((await gitOrNothing(["ls-files", "--unmerged", "-z"], options)) ?? "") ?? [];
  if (path === undefined) return;
  throw new RunError(
    "BadUsage",
    `${path} has a conflict from a merge or a rebase. Resolve it and git add it, or pass --head HEAD to try the last commit.`,
  );
}

function refuseUnread(error: unknown): void {
  if (!(error instanceof GitError)) throw error;
  // A nested repository is no part of this one anyway.
  const complaint = error.message
    .split("\n")
    .find(
      (line) => /^(error|fatal):/.test(line) && !/have a commit checked out|unable to index file '.*\/'/.test(line),
    );
  if (!complaint) return;
  const cure = complaint.includes("unpopulated submodule")
    ? ". Run git submodule update --init."
    : complaint.includes("in a work tree")
      ? ". Name a commit with --head."
      : "";
  throw new RunError("BadUsage", `The working tree cannot be read: ${complaint}${cure}`);
}
