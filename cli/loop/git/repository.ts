import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { RunError } from "../../../crds/verdict.ts";
import { type GitOptions, git, gitBytes, gitOrNothing } from "../../../runner/project/git.ts";
import { lookUp } from "../../../runner/project/refs.ts";

/** Where a checkout stands. */
export interface Place {
  /** Such as refs/heads/main. Absent on a detached head. */
  branch?: string;
  head: string;
}

/** What a path holds in the later of two trees. A mode of 000000 means that it is gone. */
export interface Entry {
  path: string;
  mode: string;
  id: string;
}

/** What git leaves in its folder while an operation waits for the user. */
const operations = {
  "rebase-merge": "rebase",
  "rebase-apply/applying": "am",
  "rebase-apply": "rebase",
  MERGE_HEAD: "merge",
  CHERRY_PICK_HEAD: "cherry-pick",
  REVERT_HEAD: "revert",
  sequencer: "cherry-pick",
};

export const ownIdentity = {
  GIT_AUTHOR_NAME: "Trialrun",
  GIT_AUTHOR_EMAIL: "trialrun@localhost",
  GIT_COMMITTER_NAME: "Trialrun",
  GIT_COMMITTER_EMAIL: "trialrun@localhost",
};

export const nulSeparated = (lines: string[]): string => lines.map((line) => `${line}\0`).join("");
export const fieldsOf = (output: string): string[] => output.split("\0").filter(Boolean);
export const pathsOf = (entries: Entry[]): string[] => entries.map(({ path }) => path);

/** The user's repository, for writing. Ctrl-C cancels nothing here unless asked, so that no step is left half done. */
export class Repository {
  /** The top of the working tree. Every path is relative to it. */
  readonly top: string;
  /** The project's folder: empty, or with a slash at its end. */
  readonly folder: string;
  readonly gitDir: string;

  private constructor(top: string, folder: string, gitDir: string) {
    this.top = top;
    this.folder = folder;
    this.gitDir = gitDir;
  }

  static async open(dir: string): Promise<Repository> {
    const facts = await gitOrNothing(["rev-parse", "--show-toplevel", "--absolute-git-dir", "--show-prefix"], {
      cwd: dir,
    });
    const [top, gitDir = "", folder = ""] = facts?.split("\n") ?? [];
    if (!top) throw new RunError("RepositoryNotFound", `${dir} is not in a working tree of git.`);
    return new Repository(resolve(top), folder, gitDir);
  }

  async git(args: string[], { input, ...options }: GitOptions & { input?: string } = {}): Promise<string> {
    return (await gitBytes(args, { cwd: this.top, ...options }, input)).toString().replace(/\n$/, "");
  }

  /** For questions that git answers with a failure. */
  ask(...args: string[]): Promise<string | undefined> {
    return gitOrNothing(args, { cwd: this.top });
  }

  /** `head` is empty on a branch with no commit. */
  async place(): Promise<Place> {
    return { branch: await this.ask("symbolic-ref", "--quiet", "HEAD"), head: (await this.commitAt("HEAD")) ?? "" };
  }

  commitAt(ref: string): Promise<string | undefined> {
    return lookUp(ref, { cwd: this.top });
  }

  async descends(commit: string, ancestor: string): Promise<boolean> {
    return (await this.ask("merge-base", "--is-ancestor", ancestor, commit)) !== undefined;
  }

  /** The git command that is under way, such as "merge". */
  operation(): string | undefined {
    return Object.entries(operations).find(([mark]) => existsSync(join(this.gitDir, mark)))?.[1];
  }

  async changes(from: string, to: string): Promise<Entry[]> {
    const listing = await git(["diff-tree", "-r", "-z", "--no-renames", from, to], { cwd: this.top });
    return [...listing.matchAll(/:\d+ (\d+) \w+ (\w+) \w+\0([^\0]+)\0/g)].map(([, mode = "", id = "", path = ""]) => ({
      path,
      mode,
      id,
    }));
  }

  /** A text that changes with any edit inside a submodule. */
  async submodules(): Promise<string | undefined> {
    if (!existsSync(join(this.top, ".gitmodules"))) return undefined;
    const state = "git rev-parse HEAD && git ls-files --others --exclude-standard && git diff --no-ext-diff HEAD";
    return this.ask("submodule", "--quiet", "foreach", "--recursive", state);
  }

  /** A commit that is on no branch. */
  record(tree: string, parents: string[], message: string): Promise<string> {
    const ofParents = [...new Set(parents)].filter(Boolean).flatMap((parent) => ["-p", parent]);
    return this.git(["commit-tree", "--no-gpg-sign", ...ofParents, "-m", message, tree], { env: ownIdentity });
  }

  /** Throws unless a commit could be made here. */
  async assertAtRest(): Promise<void> {
    const operation = this.operation();
    if (operation) {
      const cure = `Finish it with git ${operation} --continue, or give it up with git ${operation} --abort.`;
      throw new RunError("BadUsage", `git ${operation} is in progress. ${cure}`);
    }
    if (await this.git(["ls-files", "--unmerged"]))
      throw new RunError("BadUsage", "Some files have conflicts. Resolve them, and git add them.");
    const lock = join(this.gitDir, "index.lock");
    if (existsSync(lock)) throw new RunError("BadUsage", `Another git is at work here. If none is, remove ${lock}.`);
  }
}
