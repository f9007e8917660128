import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { git } from "./github/git.ts";
import type { GitHub, NewPullRequest } from "./github/github.ts";

type Files = Record<string, string>;

const author = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];

/** A clone from which a test pushes to the GitHub stand-in. */
export class Branches {
  readonly dir: string;
  readonly #github: GitHub;
  readonly #name: string;
  #lastNumber = 0;
  #commits = 0;

  private constructor(github: GitHub, name: string, dir: string) {
    [this.#github, this.#name, this.dir] = [github, name, dir];
  }

  static async create(github: GitHub, name: string, dir: string, files: Files): Promise<Branches> {
    const branches = new Branches(github, name, dir);
    mkdirSync(dir);
    await git(dir, "init", "--initial-branch=main");
    await branches.#commit(files);
    await github.addRepository(name, dir);
    return branches;
  }

  async fork(name: string, dir: string): Promise<Branches> {
    await git(this.dir, "clone", "--branch=main", "--", this.dir, dir);
    await this.#github.addRepository(name, dir);
    return new Branches(this.#github, name, dir);
  }

  /** Commits on top of `from`. When that is not the branch itself, this is a force-push. */
  async push(branch: string, files: Files = {}, from = branch): Promise<string> {
    await git(this.dir, "switch", "--force-create", branch, from);
    await this.#commit(files);
    return this.#github.push(this.#name, this.dir, branch);
  }

  /** With a branch of its own. */
  async openPull(files: Files = {}, fields: Partial<NewPullRequest> = {}) {
    const number = ++this.#lastNumber;
    const head = fields.head ?? `change-${number}`;
    if (!fields.fork) await this.push(head, files, "main");
    return this.#github.openPullRequest(this.#name, { number, head, base: "main", title: "Change", ...fields });
  }

  /** As a squash, so that the pull request's head is no ancestor of main. */
  async merge(number: number): Promise<void> {
    const { head = "" } = this.#github.repository(this.#name).pulls.get(number) ?? {};
    await git(this.dir, "switch", "main");
    await git(this.dir, ...author, "merge", "--squash", head);
    await this.push("main");
    await this.#github.editPullRequest(this.#name, number, { state: "closed", mergedAt: new Date().toISOString() });
  }

  async #commit(files: Files): Promise<void> {
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(this.dir, path)), { recursive: true });
      writeFileSync(join(this.dir, path), text);
    }
    await git(this.dir, "add", "--all");
    await git(this.dir, ...author, "commit", "--allow-empty", `--message=${this.#name} ${++this.#commits}`);
  }
}
