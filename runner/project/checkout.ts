import { realpath, stat } from "node:fs/promises";
import { join, resolve } from "node:path";
import type { Commit } from "../../crds/report.ts";
import { RunError } from "../../crds/verdict.ts";
import { readUpTo } from "../../lib/bytes.ts";
import { messageOf } from "../../lib/text.ts";
import { GitError, type GitOptions, git, gitOrNothing, gitStream } from "./git.ts";
import { defaultBranchOf, fetchAdvice, lookUp, resolveRef } from "./refs.ts";
import { isPartial } from "./remotes.ts";
import { ObjectStore, type Source, type Sources } from "./source.ts";
import { type Filled, missingNote, refuseUneven, Submodules } from "./submodules.ts";
import { recordWorkingTree } from "./working-tree.ts";

export const workingTreeLabel = "working tree";

/** The user's repository, which is only ever read. */
export class Checkout {
  /** For git in the project's folder. */
  readonly options: GitOptions & { cwd: string };
  /** It borrows the repository's objects, and takes whatever a run adds. */
  readonly store: ObjectStore;
  /** What a reader of the report should know of the sources that were taken. */
  readonly notes = new Set<string>();
  /** The project's folder within the repository. */
  readonly #folder: string;
  readonly #submodules: Submodules;

  private constructor(options: GitOptions & { cwd: string }, store: ObjectStore, folder: string) {
    this.options = options;
    this.store = store;
    this.#folder = folder;
    this.#submodules = new Submodules(options, store);
  }

  static async open(dir: string, scratch: string, signal: AbortSignal): Promise<Checkout> {
    const stats = await stat(dir).catch(() => undefined);
    if (!stats?.isDirectory()) throw new RunError("RepositoryNotFound", `${dir} is not a folder.`);
    const options = { cwd: await realpath(dir), signal };
    const question = ["rev-parse", "--show-object-format", "--git-path", "objects", "--show-prefix"];
    const facts = await git(question, options).catch((error) => {
      if (!(error instanceof GitError)) throw error;
      const cure = /not a git repository \(or any/.test(error.message)
        ? "\nName the project's folder, or run git init."
        : "";
      throw new RunError(
        "RepositoryNotFound",
        `${dir} is not in a git repository that can be read: ${messageOf(error)}${cure}`,
      );
    });
    const [objectFormat, objects = "", folder = ""] = facts.split("\n");
    const store = await ObjectStore.create(join(scratch, "objects.git"), signal, objectFormat);
    await store.borrow(resolve(options.cwd, objects));
    return new Checkout(options, store, folder);
  }

  /** `ownFiles` are paths that an earlier run wrote, which are no part of the change. */
  async sources(headRef: string | undefined, baseRef: string | undefined, ownFiles: string[]): Promise<Sources> {
    const head = { sha: await resolveRef(headRef ?? "HEAD", this.options), label: headRef ?? workingTreeLabel };
    const files = await (headRef === undefined ? this.#workingFiles(ownFiles) : this.#filesAt(head));
    const label = baseRef ?? (await this.defaultBranch());
    // During a merge the working tree has both parents' commits, and those of base are no part of the change.
    const merging = headRef === undefined ? await lookUp("MERGE_HEAD", this.options) : undefined;
    const tips = [await resolveRef(label, this.options), head.sha, ...(merging ? [merging] : [])];
    const sha = await gitOrNothing(["merge-base", ...tips], this.options);
    if (!sha) {
      const cure = (await fetchAdvice(this.options)) || " Name the branch that it came from with --base.";
      throw new RunError("NoMergeBase", `${headRef ?? "HEAD"} and ${label} have no commit in common.${cure}`);
    }
    const sources = await this.#pair(head, files, { sha, label }, await this.#filesAt({ sha, label }));
    // A clone of one branch can take that branch for the default one.
    const isOwnBase = baseRef === undefined && sources.head.tree === sources.base.tree;
    const advice = isOwnBase ? await fetchAdvice(this.options) : "";
    if (advice) this.notes.add(`The base that you meant may be missing.${advice} Then name it with --base.`);
    return sources;
  }

  /** A working tree needs no commit. */
  async head(ref: string | undefined, ownFiles: string[]): Promise<Source> {
    if (ref === undefined) {
      const commit = { sha: (await lookUp("HEAD", this.options)) ?? "", label: workingTreeLabel };
      return this.#headOf(commit, await this.#workingFiles(ownFiles));
    }
    const commit = { sha: await resolveRef(ref, this.options), label: ref };
    return this.#headOf(commit, await this.#filesAt(commit));
  }

  /** Of commits that were fetched into the store. */
  async fetchedSources(head: Commit, base: Commit): Promise<Sources> {
    const filesOf = ({ sha }: Commit) => this.#submodules.fill(sha, this.#folder);
    return this.#pair(head, await filesOf(head), base, await filesOf(base));
  }

  /** The files of both sides as a git pack, with no history. Nothing when it is larger than `maxBytes`. */
  pack({ head, base }: Sources, maxBytes: number): Promise<Buffer | undefined> {
    const trees = `${head.tree}\n${base.tree}\n`;
    return readUpTo(gitStream(["pack-objects", "--quiet", "--revs", "--stdout"], this.store.options, trees), maxBytes);
  }

  /** As git has it, which may be an SSH address. */
  originUrl(): Promise<string | undefined> {
    return gitOrNothing(["remote", "get-url", "origin"], this.options);
  }

  defaultBranch(): Promise<string> {
    return defaultBranchOf(this.options);
  }

  async #pair(head: Commit, ours: Filled | undefined, base: Commit, theirs: Filled | undefined): Promise<Sources> {
    // A change may add the project's folder, and base is then empty.
    const tree = theirs?.tree ?? (await this.#emptyTree());
    if (ours && theirs) refuseUneven(ours, theirs);
    return { head: await this.#headOf(head, ours), base: await this.store.sourceOf(base, tree) };
  }

  async #headOf(commit: Commit, files: Filled | undefined): Promise<Source> {
    if (!files)
      throw new RunError(
        "CommitNotFound",
        `The folder ${this.#folder} has no files that git tracks in ${commit.label}.`,
      );
    for (const path of files.missing) this.notes.add(missingNote(path));
    return this.store.sourceOf(commit, files.tree);
  }

  async #workingFiles(ownFiles: string[]): Promise<Filled | undefined> {
    const sha = await lookUp("HEAD", this.options);
    if (sha) await this.#complete({ sha, label: workingTreeLabel });
    const root = await recordWorkingTree(this.options, this.store, ownFiles);
    return this.#submodules.fill(root, this.#folder, await git(["rev-parse", "--show-toplevel"], this.options));
  }

  async #filesAt(commit: Commit): Promise<Filled | undefined> {
    await this.#complete(commit);
    return this.#submodules.fill(commit.sha, this.#folder);
  }

  /** A partial clone fetches files when they are first read, and only the user's own repository knows from where. */
  async #complete({ sha, label }: Commit): Promise<void> {
    if (!(await isPartial(this.options))) return;
    await git(["diff-tree", "-r", "--shortstat", await this.#emptyTree(), sha], this.options).catch((error) => {
      throw new RunError(
        "CommitNotFound",
        `This partial clone cannot fetch the files of ${label}: ${messageOf(error)}`,
      );
    });
  }

  #emptyTree(): Promise<string> {
    return git(["mktree"], this.store.options);
  }
}
