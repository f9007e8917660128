import { mkdtemp } from "node:fs/promises";
import { join } from "node:path";
import { Accounts } from "./accounts.ts";
import { type ChangeSize, cloneBare, copyBranch, measureChange, resolveCommit } from "./bare-repository.ts";
import { git } from "./git.ts";

export interface NewPullRequest {
  number: number;
  head: string;
  base: string;
  title: string;
  body?: string;
  /** The repository that has the branch `head`, if that is another. */
  fork?: string;
  author?: string;
  labels?: string[];
  draft?: boolean;
}

export type PullRequestEdit = Partial<
  Pick<PullRequest, "base" | "labels" | "draft" | "state" | "updatedAt" | "mergedAt">
>;

export interface LineComment {
  id: number;
  path: string;
  /** Set for a comment on several lines. */
  startLine?: number;
  line: number;
  author: string;
  body: string;
  isResolved: boolean;
  reviewId: number;
  replyTo?: number;
  reactions: { author: string; content: string }[];
  createdAt: string;
  updatedAt: string;
}

export type NewLineComment = Pick<LineComment, "path" | "startLine" | "line" | "body" | "replyTo">;

export interface Review {
  id: number;
  author: string;
  body: string;
  state: "COMMENTED" | "PENDING";
}

export type NewReview = Pick<Review, "author"> &
  Partial<Pick<Review, "body" | "state">> & { comments?: NewLineComment[] };

export interface CheckRun {
  id: number;
  name: string;
  sha: string;
  status: string;
  conclusion: string | null;
  externalId: string;
  title?: string;
  summary?: string;
  detailsUrl?: string;
  annotations: object[];
  actions: object[];
}

export interface Deployment {
  id: number;
  sha: string;
  task: string;
  environment: string;
  statuses: { state: string; url?: string }[];
}

export interface PullRequest extends NewPullRequest, ChangeSize {
  id: number;
  state: "open" | "closed";
  mergedAt?: string;
  reviews: Review[];
  lineComments: LineComment[];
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
  reaction?: string;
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
  checkRuns: CheckRun[];
  deployments: Deployment[];
  /** The latest first. All are the owner's. */
  pushes: { ref: string; after: string }[];
  /** The logins with write permission. */
  writers: Set<string>;
}

export function now(): string {
  return new Date().toISOString().replace(/\.\d+/, "");
}

/** Everything that the stand-in knows. */
export class Site {
  readonly url: string;
  readonly apiUrl: string;
  readonly accounts: Accounts;
  readonly #storageDir: string;
  readonly #repositories = new Map<string, Repository>();
  // GitHub's ids have outgrown 32 bits.
  #lastId = 2 ** 32;

  constructor(options: { url: string; apiUrl: string; token: string; storageDir: string }) {
    this.url = options.url;
    this.apiUrl = options.apiUrl;
    this.accounts = new Accounts(options.token);
    this.#storageDir = options.storageDir;
  }

  get repositories(): Repository[] {
    return [...this.#repositories.values()];
  }

  nextId(): number {
    return ++this.#lastId;
  }

  removeRepository(fullName: string): void {
    this.#repositories.delete(fullName.toLowerCase());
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
      checkRuns: [],
      deployments: [],
      pushes: [],
      writers: new Set([owner]),
    });
  }

  async openPullRequest(repository: Repository, pull: NewPullRequest): Promise<PullRequest> {
    if (repository.pulls.has(pull.number)) throw new Error(`Pull request ${pull.number} is already open.`);
    const fresh = { id: ++this.#lastId, createdAt: now(), state: "open" as const, reviews: [], lineComments: [] };
    const opened = { ...pull, ...fresh, ...(await this.#synchronise(repository, pull)) };
    repository.pulls.set(pull.number, opened);
    return opened;
  }

  async push(repository: Repository, localGitDir: string, branch: string): Promise<string> {
    await copyBranch(localGitDir, repository.gitDir, branch);
    // As on GitHub, a pull request's base SHA stays behind when only the base branch moves.
    for (const target of this.repositories) {
      for (const pull of target.pulls.values()) {
        const isMoved = pull.head === branch && (pull.fork ?? target.fullName) === repository.fullName;
        if (isMoved) Object.assign(pull, await this.#synchronise(target, pull));
      }
    }
    const after = await branchTip(repository, branch);
    repository.pushes.unshift({ ref: `refs/heads/${branch}`, after });
    return after;
  }

  async editPullRequest(repository: Repository, number: number, edit: PullRequestEdit): Promise<void> {
    const pull = repository.pulls.get(number);
    if (!pull) throw new Error(`Pull request ${number} was never opened.`);
    Object.assign(
      pull,
      edit.base ? await this.#synchronise(repository, { ...pull, ...edit }) : { updatedAt: now() },
      edit,
    );
  }

  addComment(repository: Repository, number: number, { author, body }: Pick<Comment, "author" | "body">): Comment {
    const pull = repository.pulls.get(number);
    if (!pull) throw new Error(`Pull request ${number} was never opened.`);
    const createdAt = now();
    pull.updatedAt = createdAt;
    const comment = { id: ++this.#lastId, number, author, body, createdAt, updatedAt: createdAt };
    repository.comments.push(comment);
    return comment;
  }

  /** A single line comment and a reply each come in a review of their own. */
  addReview(repository: Repository, number: number, { author, body = "", state, comments = [] }: NewReview) {
    const pull = repository.pulls.get(number);
    if (!pull) throw new Error(`Pull request ${number} was never opened.`);
    pull.updatedAt = now();
    const review: Review = { id: ++this.#lastId, author, body, state: state ?? "COMMENTED" };
    const shared = { author, reviewId: review.id, isResolved: false, createdAt: now(), updatedAt: now() };
    const added = comments.map(
      (comment): LineComment => ({ ...comment, ...shared, id: ++this.#lastId, reactions: [] }),
    );
    pull.reviews.push(review);
    pull.lineComments.push(...added);
    return { review, comments: added };
  }

  addStatus(repository: Repository, fields: Omit<CommitStatus, "id" | "createdAt">): CommitStatus {
    const status = { id: ++this.#lastId, ...fields, createdAt: now() };
    repository.statuses.push(status);
    return status;
  }

  async #synchronise(repository: Repository, { number, head, base, fork }: NewPullRequest) {
    const source = fork ? this.repository(fork) : repository;
    const headSha = await branchTip(source, head);
    const baseSha = await branchTip(repository, base);
    await git(
      repository.gitDir,
      "fetch",
      "--no-tags",
      "--",
      source.gitDir,
      `+refs/heads/${head}:refs/pull/${number}/head`,
    );
    return { headSha, baseSha, updatedAt: now(), ...(await measureChange(repository.gitDir, baseSha, headSha)) };
  }
}

async function branchTip(repository: Repository, branch: string): Promise<string> {
  const sha = await resolveCommit(repository.gitDir, `refs/heads/${branch}`);
  if (!sha) throw new Error(`${repository.fullName} has no branch ${branch}. Push it first.`);
  return sha;
}
