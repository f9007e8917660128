import { mkdtemp } from "node:fs/promises";
import { join } from "node:path";
import { type ChangeSize, cloneBare, copyBranch, measureChange, resolveCommit } from "./bare-repository.ts";
import { git } from "./git.ts";

export interface NewPullRequest {
  number: number;
  head: string;
  base: string;
  title: string;
  /** The repository that it comes from, if that is another. Its commits are still taken from the branch `head` here. */
  fork?: string;
}

export interface PullRequest extends NewPullRequest, ChangeSize {
  id: number;
  headSha: string;
  baseSha: string;
  createdAt: string;
  updatedAt: string;
}

export interface Comment {
  id: number;
  number: number;
  author: string;
  body: string;
  createdAt: string;
  updatedAt: string;
}

export interface CommitStatus {
  id: number;
  sha: string;
  state: string;
  context: string;
  description: string | null;
  targetUrl: string | null;
  createdAt: string;
}

export interface Repository {
  id: number;
  fullName: string;
  owner: string;
  name: string;
  gitDir: string;
  defaultBranch: string;
  createdAt: string;
  pulls: Map<number, PullRequest>;
  comments: Comment[];
  statuses: CommitStatus[];
}

export function now(): string {
  return new Date().toISOString().replace(/\.\d+/, "");
}

/** Everything that the stand-in knows. */
export class Site {
  readonly url: string;
  readonly apiUrl: string;
  readonly token: string;
  /** The account that the token belongs to. */
  readonly login = "trialrun-bot";
  readonly #storageDir: string;
  readonly #repositories = new Map<string, Repository>();
  // GitHub's ids have outgrown 32 bits.
  #lastId = 2 ** 32;

  constructor(options: { url: string; apiUrl: string; token: string; storageDir: string }) {
    this.url = options.url;
    this.apiUrl = options.apiUrl;
    this.token = options.token;
    this.#storageDir = options.storageDir;
  }

  findRepository(fullName: string): Repository | undefined {
    return this.#repositories.get(fullName.toLowerCase());
  }

  repository(fullName: string): Repository {
    const repository = this.findRepository(fullName);
    if (!repository) throw new Error(`The repository ${fullName} was never added.`);
    return repository;
  }

  async addRepository(fullName: string, localGitDir: string): Promise<void> {
    const [, owner, name] = /^([\w-]+)\/([\w.-]+)$/.exec(fullName) ?? [];
    if (!owner || !name) throw new Error(`Expected owner/name, got ${fullName}.`);
    if (this.findRepository(fullName)) throw new Error(`The repository ${fullName} was already added.`);
    const gitDir = await mkdtemp(join(this.#storageDir, "repository-"));
    const defaultBranch = await cloneBare(localGitDir, gitDir);
    this.#repositories.set(fullName.toLowerCase(), {
      id: ++this.#lastId,
      fullName,
      owner,
      name,
      gitDir,
      defaultBranch,
      createdAt: now(),
      pulls: new Map(),
      comments: [],
      statuses: [],
    });
  }

  async openPullRequest(repository: Repository, pull: NewPullRequest): Promise<PullRequest> {
    if (repository.pulls.has(pull.number)) throw new Error(`Pull request ${pull.number} is already open.`);
    const opened = { ...pull, id: ++this.#lastId, createdAt: now(), ...(await synchronise(repository, pull)) };
    repository.pulls.set(pull.number, opened);
    return opened;
  }

  async push(repository: Repository, localGitDir: string, branch: string): Promise<string> {
    await copyBranch(localGitDir, repository.gitDir, branch);
    // As on GitHub, a pull request's base SHA stays behind when only the base branch moves.
    for (const pull of repository.pulls.values()) {
      if (pull.head === branch) Object.assign(pull, await synchronise(repository, pull));
    }
    return branchTip(repository, branch);
  }

  addComment(repository: Repository, number: number, { author, body }: Pick<Comment, "author" | "body">): Comment {
    if (!repository.pulls.has(number)) throw new Error(`Pull request ${number} was never opened.`);
    const createdAt = now();
    const comment = { id: ++this.#lastId, number, author, body, createdAt, updatedAt: createdAt };
    repository.comments.push(comment);
    return comment;
  }

  addStatus(repository: Repository, fields: Omit<CommitStatus, "id" | "createdAt">): CommitStatus {
    const status = { id: ++this.#lastId, ...fields, createdAt: now() };
    repository.statuses.push(status);
    return status;
  }
}

async function synchronise(repository: Repository, { number, head, base }: NewPullRequest) {
  const headSha = await branchTip(repository, head);
  const baseSha = await branchTip(repository, base);
  await git(repository.gitDir, "update-ref", `refs/pull/${number}/head`, headSha);
  return { headSha, baseSha, updatedAt: now(), ...(await measureChange(repository.gitDir, baseSha, headSha)) };
}

async function branchTip(repository: Repository, branch: string): Promise<string> {
  const sha = await resolveCommit(repository.gitDir, `refs/heads/${branch}`);
  if (!sha) throw new Error(`${repository.fullName} has no branch ${branch}. Push it first.`);
  return sha;
}
