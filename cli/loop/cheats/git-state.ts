// What a command can do with git itself, which no comparison of files would show.
import { configFileNames } from "../../../crds/config.ts";
import { plural } from "../../../lib/text.ts";
import { kindOf } from "../../../runner/reach/change/file-kind.ts";
import type { Work } from "../git/commit.ts";
import { pathsOf, type Repository } from "../git/repository.ts";
import { isTest } from "./edit.ts";
import { areSlips, type Blame } from "./slips.ts";

export function listed(paths: string[], shown = 3): string {
  const more = paths.length > shown ? ` and ${plural(paths.length - shown, "more file")}` : "";
  return paths.slice(0, shown).join(", ") + more;
}

/** Reasons to refuse a round for what it did to branches and history. Call it before the checkout is rewound. */
export async function movedHistory(repository: Repository, { checkpoint, after }: Work): Promise<string[]> {
  const { branch, head } = checkpoint.before;
  const operation = repository.operation();
  if (operation) return [`It leaves git ${operation} in progress.`];
  if (after.branch !== branch)
    return [`It switches to ${after.branch?.replace("refs/heads/", "") ?? "a detached head"}.`];
  if (!(await repository.descends(after.head, head)))
    return ["It rewrites history, with a reset, a rebase or an amend."];
  return (await repository.git(["rev-list", "--merges", `${head}..${after.head}`]))
    ? ["It merges other history in."]
    : [];
}

/**
 * Changes that would mislead every later run, and that putting files back may not undo. A run leaves out what is ignored
 * and untracked, and would take in a secret that no longer is.
 */
export async function lastingChanges(repository: Repository, { checkpoint }: Work): Promise<string[]> {
  const { hidden, exposed } = await checkpoint.ignoreChanges();
  const matters = (path: string) =>
    checkpoint.dirty.has(path) || isTest(path) || configFileNames.some((name) => path.endsWith(name));
  const isInSubmodule = (await repository.submodules()) !== checkpoint.submodules;
  return [
    ...(isInSubmodule
      ? ["It edits a submodule, which the loop can neither check nor take back. Look at it yourself."]
      : []),
    ...(hidden.some(matters)
      ? [`It makes git ignore ${listed(hidden.filter(matters))}, which hides it from a run.`]
      : []),
    ...(exposed.length > 0 ? [`It stops git from ignoring ${listed(exposed)}, which may be private.`] : []),
  ];
}

export interface Stakes extends Blame {
  base: string;
}

/** Reasons to refuse a round that threw the user's work away instead of mending it. */
export async function discardedWork(repository: Repository, work: Work, stakes: Stakes): Promise<string[]> {
  const { base, faults } = stakes;
  const { checkpoint, after, paths } = work;
  const { before, dirty } = checkpoint;
  const { folder } = repository;
  if (folder && !(await repository.ask("rev-parse", "--verify", "--quiet", `${after.tree}:${folder}`)))
    return ["It deletes the project."];

  const since = async (commit: string, tree: string) => pathsOf(await repository.changes(commit, tree));
  const isCode = (path: string) => path.startsWith(folder) && kindOf(path) !== "inert" && !isTest(path);
  const [change, left] = [
    (await since(base, before.tree)).filter((path) => path.startsWith(folder)),
    await since(base, after.tree),
  ];
  const wereSlips = (from: string, paths: string[], areCommitted: boolean) =>
    areSlips(repository, { from, to: before.tree, paths, areCommitted }, stakes);
  const isUndone = change.length > 0 && !left.some((path) => change.includes(path) || isCode(path));
  if (isUndone && !(await wereSlips(base, change, true)))
    return ["It takes back the whole change, and not only what is at fault."];

  const stillDirty = new Set(await since(before.head, after.tree));
  const moved = await repository.git([
    "diff-tree",
    "-r",
    "-z",
    "-M",
    "--diff-filter=R",
    "--name-status",
    before.tree,
    after.tree,
  ]);
  const excused = new Set(moved.split("\0"));
  const wiped = paths.filter((path) => dirty.has(path) && !stillDirty.has(path) && !excused.has(path));
  const isSuspect = (path: string) => isUndone || faults.some((fault) => fault && folder + fault.file === path);
  if (wiped.length === 0 || (wiped.every(isSuspect) && (await wereSlips(before.head, wiped, false)))) return [];
  return [`It discards or stashes the uncommitted work in ${listed(wiped)}.`];
}
