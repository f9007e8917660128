import { copyFile, realpath, stat, utimes, writeFile } from "node:fs/promises";
import { join, relative, resolve } from "node:path";
import { RunError } from "../../crds/verdict.ts";
import { hint } from "../../lib/suggest.ts";
import { messageOf } from "../../lib/text.ts";
import { GitError, type GitOptions, git, gitBytes, gitOrNothing } from "./git.ts";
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
    const label = baseRef ?? (await this.defaultBranch());
    const sha = await gitOrNothing(["merge-base", head.commit.sha, await this.#resolve(label)], this.#options);
    if (!sha) {
      const isShallow = (await git(["rev-parse", "--is-shallow-repository"], this.#options)) === "true";
      const cure = isShallow ? " This clone is shallow: run git fetch --unshallow." : "";
      throw new RunError("NoMergeBase", `${headRef ?? "HEAD"} and ${label} have no commit in common.${cure}`);
    }
    // A change may add the project's folder, and base is then empty.
    const base =
      (await this.#source(sha, label, sha)) ?? (await this.#store.source({ sha, label }, await this.#emptyTree()));
    if (!base) throw new RunError("CommitNotFound", `${label} cannot be read.`);
    return { head, base };
  }

  async head(ref: string | undefined, ownFiles: string[]): Promise<Source> {
    const sha = await this.#resolve(ref ?? "HEAD");
    const label = ref ?? workingTreeLabel;
    const source = await this.#source(sha, label, ref === undefined ? await this.#workingTree(ownFiles) : sha);
    if (source) return source;
    throw new RunError("CommitNotFound", `The folder ${this.#folder} has no files that git tracks in ${label}.`);
  }

  /** The files of both sides as a git pack, with no history. */
  pack({ head, base }: Sources): Promise<Buffer> {
    return gitBytes(
      ["pack-objects", "--quiet", "--revs", "--stdout"],
      this.#store.options,
      `${head.tree}\n${base.tree}\n`,
    );
  }

  /** As git has it, which may be an SSH address. */
  originUrl(): Promise<string | undefined> {
    return gitOrNothing(["remote", "get-url", "origin"], this.#options);
  }

  async #source(sha: string, label: string, treeish: string): Promise<Source | undefined> {
    // A partial clone fetches files when they are first read, and only the user's own repository knows from where.
    if (await gitOrNothing(["config", "--get-regexp", "^remote[.].*[.]promisor$"], this.#options)) {
      await git(["diff-tree", "-r", "--shortstat", await this.#emptyTree(), sha], this.#options).catch((error) => {
        throw new RunError(
          "CommitNotFound",
          `This partial clone cannot fetch the files of ${label}: ${messageOf(error)}`,
        );
      });
    }
    return this.#store.source({ sha, label }, treeish, this.#folder);
  }

  #emptyTree(): Promise<string> {
    return git(["mktree"], this.#store.options);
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

  async defaultBranch(): Promise<string> {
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
    await git(
      [...quietly, "add", "--all", "--ignore-errors", "--", ".", ":(exclude,glob)**/node_modules/**"],
      options,
    ).catch((error) => {
      if (!(error instanceof GitError)) throw error;
      // A nested repository is no part of this one anyway.
      const complaint = error.message
        .split("\n")
        .find(
          (line) => /^(error|fatal):/.test(line) && !/have a commit checked out|unable to index file '.*\/'/.test(line),
        );
      if (complaint) throw new RunError("BadUsage", `The working tree cannot be read: ${complaint}`);
    });
    const inside = ownFiles.map((path) => relative(this.#options.cwd, path)).filter((path) => !path.startsWith(".."));
    if (inside.length > 0) {
      await git([...quietly, "--literal-pathspecs", "reset", "--quiet", "HEAD", "--", ...inside], options);
    }
    return git([...quietly, "write-tree"], options);
  }
}
