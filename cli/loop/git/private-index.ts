import { randomUUID } from "node:crypto";
import { constants, copyFile, readFile, rename, stat, utimes } from "node:fs/promises";
import { join } from "node:path";
import { RunError } from "../../../crds/verdict.ts";
import { quietly } from "../../../runner/project/working-tree.ts";
import { type Entry, fieldsOf, nulSeparated, type Repository } from "./repository.ts";

/** Git distrusts entries as young as the index itself, so a copy with a newer time could hide an edit. */
async function copyWithTime(from: string, to: string, mode = 0): Promise<void> {
  const { atime, mtime } = await stat(from);
  await copyFile(from, to, mode);
  await utimes(to, atime, mtime);
}

/** An index of our own, through which the working tree is read and written without staging anything. */
export class PrivateIndex {
  readonly #repository: Repository;
  readonly #file: string;

  constructor(repository: Repository, scratch: string) {
    this.#repository = repository;
    this.#file = join(scratch, `index-${randomUUID()}`);
  }

  static async copyOfUsers(repository: Repository, scratch: string): Promise<PrivateIndex> {
    const index = new PrivateIndex(repository, scratch);
    await copyWithTime(join(repository.gitDir, "index"), index.#file).catch((error) => {
      if (error.code !== "ENOENT") throw error;
      return index.git(["read-tree", "HEAD"]);
    });
    return index;
  }

  git(args: string[], input?: string): Promise<string> {
    return this.#repository.git([...quietly, ...args], { env: { GIT_INDEX_FILE: this.#file }, input });
  }

  /** Takes the place of the user's index, under git's own lock. */
  async install(): Promise<void> {
    const theirs = join(this.#repository.gitDir, "index");
    if ((await readFile(theirs).catch(() => undefined))?.equals(await readFile(this.#file))) return;
    await copyWithTime(this.#file, `${theirs}.lock`, constants.COPYFILE_EXCL).catch((error) => {
      if (error.code !== "EEXIST") throw error;
      throw new RunError("BadUsage", `The index cannot be put back while ${theirs}.lock is there.`);
    });
    await rename(`${theirs}.lock`, theirs);
  }

  /**
   * Files that are not in this index. An ignored folder and a nested repository are each one path, ending in a slash.
   */
  async unknownFiles(): Promise<{ untracked: string[]; ignored: string[] }> {
    const flags = ["--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignored=matching"];
    const lines = fieldsOf(await this.git(["status", ...flags, "--ignore-submodules"]));
    const marked = (mark: string) => lines.filter((line) => line.startsWith(mark)).map((line) => line.slice(3));
    return { untracked: marked("??"), ignored: marked("!!") };
  }

  /** Takes in the working tree, with those of its new files that are wanted, and gives it as a tree. */
  async read(isWanted: (path: string) => boolean): Promise<string> {
    await this.git(["add", "--update"]);
    const added = (await this.unknownFiles()).untracked.filter((path) => !path.endsWith("/") && isWanted(path));
    await this.git(["update-index", "--add", "--remove", "--replace", "-z", "--stdin"], nulSeparated(added));
    return this.git(["write-tree"]);
  }

  /** Files that it holds although git is told to ignore them. */
  async trackedButIgnored(): Promise<string[]> {
    return fieldsOf(await this.git(["ls-files", "-z", "--cached", "--ignored", "--exclude-standard"]));
  }

  async treeWith(tree: string, entries: Entry[]): Promise<string> {
    await this.git(["read-tree", tree]);
    const lines = entries.map(({ mode, id, path }) => `${mode} ${id}\t${path}`);
    await this.git(["update-index", "-z", "--index-info"], nulSeparated(lines));
    return this.git(["write-tree"]);
  }
}
