import { Octokit } from "@octokit/rest";
import { RunError } from "../../crds/verdict.ts";
import type { Settings } from "../settings.ts";
import type { Credentials } from "./credentials.ts";

const requestTimeoutMs = 20_000;

export interface Pin {
  sha: string;
  label?: string;
}

export interface CommitStatus {
  sha: string;
  context: string;
  state: "pending" | "success" | "failure" | "error";
  description: string;
  targetUrl?: string;
}

/** Asking again would not help. */
export class GitHubRefusal extends Error {}

/** What we need of GitHub's REST API. Repositories are canonical URLs, and Octokit's types stay in here. */
export class GitHubApi {
  readonly #settings: Settings["github"];
  readonly #credentials: Credentials;
  readonly #octokit: Octokit;

  constructor(settings: Settings["github"], credentials: Credentials) {
    this.#settings = settings;
    this.#credentials = credentials;
    const silent = () => {};
    this.#octokit = new Octokit({
      baseUrl: settings.apiUrl.replace(/\/$/, ""),
      userAgent: "trialrun",
      log: { debug: silent, info: silent, warn: silent, error: silent },
      request: { fetch: (url: string, init: RequestInit) => this.#fetch(url, init) },
    });
  }

  async pullRequest(repository: string, number: number): Promise<{ head: Pin; base: Pin; isFork: boolean }> {
    const name = this.#nameOf(repository);
    try {
      const { head, base } = (await this.#octokit.rest.pulls.get({ ...name, pull_number: number })).data;
      // A fork that was deleted has no repo.
      const isFork = head.repo?.id !== base.repo.id;
      return { head: { sha: head.sha, label: head.ref }, base: { sha: base.sha, label: base.ref }, isFork };
    } catch (error) {
      if (statusOf(error) !== 404) throw error;
      throw new RunError("PullRequestNotFound", `${repository} has no pull request ${number}.`);
    }
  }

  /** Finds our comment by its marker and its author, since anyone can imitate a marker. */
  ensureComment(repository: string, number: number, marker: string, text: string): Promise<void> {
    return this.#write(repository, async ({ rest, paginate }, name) => {
      const body = `${marker}\n${text}`;
      const { login } = (await rest.users.getAuthenticated()).data;
      const comments = await paginate(rest.issues.listComments, { ...name, issue_number: number, per_page: 100 });
      const ours = comments.find((comment) => comment.user?.login === login && comment.body?.startsWith(marker));
      if (!ours) await rest.issues.createComment({ ...name, issue_number: number, body });
      else if (ours.body !== body) await rest.issues.updateComment({ ...name, comment_id: ours.id, body });
    });
  }

  setCommitStatus(repository: string, { targetUrl, ...status }: CommitStatus): Promise<void> {
    return this.#write(repository, async ({ rest }, name) => {
      await rest.repos.createCommitStatus({ ...name, ...status, target_url: targetUrl });
    });
  }

  async #write(repository: string, write: (octokit: Octokit, name: { owner: string; repo: string }) => Promise<void>) {
    if (!this.#settings.tokenFile) throw new GitHubRefusal("The operator has no token. Set github.tokenSecret.name.");
    try {
      await write(this.#octokit, this.#nameOf(repository));
    } catch (error) {
      // Not 401 and 403: a token can be replaced, and a rate limit passes.
      if (![404, 410, 422].includes(statusOf(error) ?? 0)) throw error;
      throw new GitHubRefusal(`GitHub refused it: ${(error as Error).message}`);
    }
  }

  #nameOf(repository: string): { owner: string; repo: string } {
    const { origin, pathname } = new URL(repository);
    const [, owner, repo] = /^\/([^/]+)\/([^/]+)$/.exec(pathname) ?? [];
    if (owner && repo && origin === new URL(this.#settings.url).origin) return { owner, repo };
    throw new RunError(
      "BadUsage",
      `pullRequest works only for repositories on ${this.#settings.url}. For ${repository}, give head and base instead.`,
    );
  }

  /** The token is added here, for each URL, because a reply's `Link` header decides where the next page is. */
  async #fetch(url: string, init: RequestInit): Promise<Response> {
    const headers = new Headers(init.headers);
    const token = await this.#credentials.tokenFor(url);
    if (token) headers.set("authorization", `Bearer ${token}`);
    return fetch(url, { ...init, headers, signal: AbortSignal.timeout(requestTimeoutMs) });
  }
}

const statusOf = (error: unknown) => (error as { status?: number }).status;
