import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join, posix, resolve } from "node:path";
import { RunError } from "../../crds/verdict.ts";
import { type GitOptions, git, gitBytes, gitOrNothing } from "./git.ts";
import type { ObjectStore } from "./source.ts";
import { recordWorkingTree } from "./working-tree.ts";

const maxDepth = 8;
const maxSubmodules = 200;
const cure = "git submodule update --init --recursive";

/** A tree with its submodules' files in it. Paths are from the project's folder. */
export interface Filled {
  tree: string;
  included: string[];
  /** Their commit is not on this machine. */
  missing: string[];
}

/** Puts the files of submodules into a project's trees, from what the checkout has. It fetches nothing. */
export class Submodules {
  readonly #options: GitOptions & { cwd: string };
  readonly #store: ObjectStore;
  #borrowed: Promise<void> | undefined;

  constructor(options: GitOptions & { cwd: string }, store: ObjectStore) {
    this.#options = options;
    this.#store = store;
  }

  /** `root` is a repository's tree or commit. For a working tree, `top` is where it lies, and edits count. */
  async fill(root: string, folder: string, top?: string, depth = 0): Promise<Filled | undefined> {
    const { options } = this.#store;
    const tree = await gitOrNothing(["rev-parse", "--verify", "--quiet", `${root}:${folder}`], options);
    if (!tree) return undefined;
    const filled: Filled = { tree, included: [], missing: [] };
    const grafts = new Map<string, string>();
    for (const { path, commit } of await this.#linksIn(root, folder, tree)) {
      const place = top && join(top, folder, path);
      const isOut = place !== undefined && existsSync(join(place, ".git"));
      const inner = isOut ? await this.#record(place) : commit;
      const part = depth < maxDepth ? await this.fill(inner, "", isOut ? place : undefined, depth + 1) : undefined;
      const within = (paths: string[]) => paths.map((one) => posix.join(path, one));
      filled.included.push(...(part ? [path, ...within(part.included)] : []));
      filled.missing.push(...(part ? within(part.missing) : [path]));
      if (part) grafts.set(path, part.tree);
    }
    return grafts.size > 0 ? { ...filled, tree: await this.#grafted(tree, grafts) } : filled;
  }

  /** A nested repository that .gitmodules does not name is no part of the project. */
  async #linksIn(root: string, folder: string, tree: string): Promise<{ path: string; commit: string }[]> {
    const { options } = this.#store;
    const query = ["config", "-z", "--blob", `${root}:.gitmodules`, "--get-regexp", "^submodule[.].*[.]path$"];
    const declared = (await gitOrNothing(query, options))?.split("\0").map((entry) => entry.split("\n")[1] ?? "");
    if (!declared) return [];
    this.#borrowed ??= this.#borrowAll();
    await this.#borrowed;
    const listing = (await gitOrNothing(["ls-tree", "-r", "-d", "-z", tree], options)) ?? "";
    return [...listing.matchAll(/(?<=^|\0)160000 commit (\w+)\t([^\0]+)/g)]
      .map(([, commit = "", path = ""]) => ({ path, commit }))
      .filter(({ path }) => declared.some((one) => posix.join(one, ".") === folder + path))
      .slice(0, maxSubmodules);
  }

  /** A linked worktree has submodules of its own, and can use those of the main one too. */
  async #borrowAll(): Promise<void> {
    const { cwd } = this.#options;
    const homes = await git(["rev-parse", "--git-dir", "--git-common-dir"], this.#options);
    for (const home of new Set(homes.split("\n"))) await this.#borrowUnder(resolve(cwd, home, "modules"));
    // One that was cloned before it was added keeps its repository in its own folder.
    const ask = ["submodule", "foreach", "--quiet", "--recursive", "git rev-parse --absolute-git-dir"];
    for (const home of (await gitOrNothing(ask, this.#options))?.split("\n").filter(Boolean) ?? [])
      await this.#store.borrow(join(home, "objects"));
  }

  async #borrowUnder(dir: string): Promise<void> {
    if (existsSync(join(dir, "HEAD"))) {
      await this.#store.borrow(join(dir, "objects"));
      return this.#borrowUnder(join(dir, "modules"));
    }
    for (const entry of await readdir(dir, { withFileTypes: true }).catch(() => []))
      if (entry.isDirectory()) await this.#borrowUnder(join(dir, entry.name));
  }

  async #record(cwd: string): Promise<string> {
    const options = { ...this.#options, cwd };
    await this.#store.borrow(resolve(cwd, await git(["rev-parse", "--git-path", "objects"], options)));
    return recordWorkingTree(options, this.#store, []);
  }

  async #grafted(tree: string, grafts: Map<string, string>): Promise<string> {
    const { dir, options: own } = this.#store;
    const options = { ...own, env: { ...own.env, GIT_INDEX_FILE: join(dir, `index-${randomUUID()}`) } };
    await git(["read-tree", tree], options);
    const removals = [...grafts.keys()].map((path) => `0 ${"0".repeat(tree.length)}\t${path}\0`);
    await gitBytes(["update-index", "-z", "--index-info"], options, removals.join(""));
    for (const [path, inner] of grafts) await git(["read-tree", "-i", `--prefix=${path}/`, inner], options);
    return git(["write-tree"], options);
  }
}

/** A side that alone lacks a submodule would fail for that, and the change would get the blame or the credit. */
export function refuseUneven(head: Filled, base: Filled): void {
  const onHead = head.missing.find((path) => !base.missing.includes(path));
  const onBase = base.missing.find((path) => head.included.includes(path));
  const path = onHead ?? onBase;
  if (path === undefined) return;
  throw new RunError(
    "CommitNotFound",
    `The submodule ${path} is at a commit on ${onHead ? "head" : "base"} that this machine does not have. Run ${cure} with that side checked out, or git fetch in the submodule (with --unshallow if it is shallow).`,
  );
}

export const missingNote = (path: string): string =>
  `The submodule ${path} is not on this machine, so its folder was empty. To include it, run ${cure}.`;
