import { copyFile, realpath, stat, utimes, writeFile } from "node:fs/promises";
import { join, relative, resolve } from "node:path";
import { RunError } from "../../crds/verdict.ts";
import { hint } from "../../lib/suggest.ts";
import { messageOf } from "../../lib/text.ts";
import { GitError, type GitOptions, git, gitOrNothing } from "./git.ts";
import { ObjectStore, type Source, type Sources } from "./source.ts";

export const workingTreeLabel = "working tree";

/** The user's repository, which is only ever read. */
export class Checkout {
  readonly #options: GitOptions & { cwd: string };
  readonly #store: ObjectStore;
  /** The project's folder within the repository. */
  readonly #folder: string;

  private constructor(options: GitOptions & { cwd: string }, store: ObjectStore, folder: string) {
    this.#options = options;
    this.#store = store;
    this.#folder = folder;
  }

  static async open(dir: string, scratch: string, signal: AbortSignal): Promise<Checkout> {
    const isFolder = await stat(dir).then(
      (stats) => stats.isDirectory(),
      () => false,
    );
    if (!isFolder) throw new RunError("RepositoryNotFound", `${dir} is not a folder.`);
    const options = { cwd: await realpath(dir), signal };
    const facts = await git(
      ["rev-parse", "--show-object-format", "--git-path", "objects", "--show-prefix"],
      options,
    ).catch((error) => {
      if (!(error instanceof GitError)) throw error;
      throw new RunError(
        "RepositoryNotFound",
        `${dir} is not in a git repository that can be read: ${messageOf(error)}`,
      );
    });
    const [objectFormat, objects = "", folder = ""] = facts.split("\n");
    const store = await ObjectStore.create(join(scratch, "objects.git"), signal, objectFormat);
    await writeFile(join(store.dir, "objects/info/alternates"), `${resolve(options.cwd, objects)}\n`);
    return new Checkout(options, store, folder);
  }

  /** `ownFiles` are paths that an earlier run wrote, which are no part of the change. */
  async sources(headRef: string | undefined, baseRef: string | undefined, ownFiles: string[]): Promise<Sources> {
    const head = await this.head(headRef, ownFiles);
    const label = baseRef ?? (await this.#defaultBranch());
    const sha = await gitOrNothing(["merge-base", head.commit.sha, await this.#resolve(label)], this.#options);
    if (!sha) {
      const isShallow = (await git(["rev-parse", "--is-shallow-repository"], this.#options)) === "true";
      const cure = isShallow ? " This clone is shallow: run git fetch --unshallow." : "";
      throw new RunError("NoMergeBase", `${headRef ?? "HEAD"} and ${label} have no commit in common.${cure}`);
    }
    return { head, base: await this.#source(sha, label, sha) };
  }

  async head(ref: string | undefined, ownFiles: string[]): Promise<Source> {
    const sha = await this.#resolve(ref ?? "HEAD");
    return this.#source(sha, ref ?? workingTreeLabel, ref === undefined ? await this.#workingTree(ownFiles) : sha);
  }

  async #source(sha: string, label: string, treeish: string): Promise<Source> {
    const source = await this.#store.source({ sha, label }, treeish, this.#folder);
    if (source) return source;
    throw new RunError("CommitNotFound", `The folder ${this.#folder} has no files that git tracks in ${label}.`);
  }

  async #resolve(ref: string): Promise<string> {
    const sha = await this.#lookUp(ref);
    if (sha) return sha;
    const refs = await git(["for-each-ref", "--format=%(refname:short)", "--sort=-committerdate"], this.#options);
    const known = refs.split("\n").filter(Boolean);
    if (known.length === 0) throw new RunError("CommitNotFound", "This repository has no commits yet.");
    const advice = known.includes(`origin/${ref}`) ? `Did you mean "origin/${ref}"?` : hint(ref, known.slice(0, 20));
    throw new RunError("CommitNotFound", `"${ref}" is not a branch, tag or commit of this repository. ${advice}`);
  }

  #lookUp(ref: string): Promise<string | undefined> {
    return gitOrNothing(["rev-parse", "--verify", "--quiet", "--end-of-options", `${ref}^{commit}`], this.#options);
  }

  async #defaultBranch(): Promise<string> {
    for (const name of ["origin/HEAD", "main", "master", "origin/main", "origin/master"]) {
      if (await this.#lookUp(name)) return name;
    }
    throw new RunError("BadUsage", "This repository has no default branch to compare with. Name one with --base.");
  }

  /** Records the files as they are now, with an index and objects of our own. Ignored files stay out. */
  async #workingTree(ownFiles: string[]): Promise<string> {
    const index = join(this.#store.dir, "working-index");
    const theirs = resolve(this.#options.cwd, await git(["rev-parse", "--git-path", "index"], this.#options));
    const written = await stat(theirs).catch(() => undefined);
    if (written) {
      await copyFile(theirs, index);
      // Git distrusts entries as young as the index itself, so a newer copy could hide an edit.
      await utimes(index, written.atime, written.mtime);
    }
    const options = {
      ...this.#options,
      env: { GIT_INDEX_FILE: index, GIT_OBJECT_DIRECTORY: join(this.#store.dir, "objects") },
    };
    const quietly = ["-c", "core.splitIndex=false", "-c", "core.safecrlf=false", "-c", "core.hooksPath=/dev/null"];
    await git([...quietly, "add", "--all", "--", ".", ":(exclude,glob)**/node_modules/**"], options);
    const inside = ownFiles.map((path) => relative(this.#options.cwd, path)).filter((path) => !path.startsWith(".."));
    if (inside.length > 0) {
      await git([...quietly, "--literal-pathspecs", "reset", "--quiet", "HEAD", "--", ...inside], options);
    }
    return git([...quietly, "write-tree"], options);
  }
}
