import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { createServer } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Accounts } from "./accounts.ts";
import { apiPrefix, type FailureOptions, FrontDoor, type RecordedRequest, type RequestMatcher } from "./front-door.ts";
import {
  type Comment,
  type CommitStatus,
  type NewPullRequest,
  type NewReview,
  type PullRequest,
  type PullRequestEdit,
  type Repository,
  Site,
} from "./site.ts";

export type { Comment, CommitStatus, NewPullRequest, PullRequest, RecordedRequest, RequestMatcher };

/** A strict stand-in for GitHub. Repositories are named "owner/name", and all of them are private. */
export interface GitHub {
  url: string;
  port: number;
  apiUrl: string;
  /** The account that the token belongs to. */
  login: string;
  accounts: Accounts;
  /** All that it knows of a repository, live. */
  repository(repository: string): Repository;
  removeRepository(repository: string): void;
  editPullRequest(repository: string, number: number, edit: PullRequestEdit): Promise<void>;
  /** Copies the branches and tags. The default branch is `main`, or else the one that is checked out. */
  addRepository(repository: string, localGitDir: string): Promise<void>;
  openPullRequest(repository: string, pull: NewPullRequest): Promise<PullRequest>;
  /** Creates or force-moves the branch and its pull requests' `refs/pull/N/head`. Gives the new SHA. */
  push(repository: string, localGitDir: string, branch: string): Promise<string>;
  /** Oldest first. */
  comments(repository: string, number: number): Comment[];
  addComment(repository: string, number: number, comment: { author: string; body: string }): Comment;
  /** What it gives is live, so that a test can edit it or react to it. */
  addReview(repository: string, number: number, review: NewReview): ReturnType<Site["addReview"]>;
  /** Oldest first, unlike the API. */
  statuses(repository: string, sha: string): CommitStatus[];
  requests: RecordedRequest[];
  /** Answers the next matching requests with an error. These are no violations. */
  failNext(matcher: RequestMatcher, status: number, options?: FailureOptions): void;
  /** "METHOD /path: problem" for all that was refused or departed from GitHub's description and limits. */
  violations: string[];
  close(): Promise<void>;
}

interface Options {
  host?: string;
  token: string;
  /** What it calls itself, behind something that passes calls on to `port`. */
  publicUrl?: string;
}

export async function startGitHub({ host = "127.0.0.1", token, publicUrl }: Options): Promise<GitHub> {
  const server = createServer().listen(0, host);
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  const url = publicUrl ?? `http://${isIPv6(host) ? `[${host}]` : host}:${port}`;
  const apiUrl = url + apiPrefix;
  const storageDir = await mkdtemp(join(tmpdir(), "github-stand-in-"));
  const site = new Site({ url, apiUrl, token, storageDir });
  const door = new FrontDoor(site);
  // Handling fails only when the request cannot be read, as when its client has hung up.
  server.on("request", (request, response) => door.handle(request, response).catch(() => response.destroy()));

  return {
    url,
    port,
    apiUrl,
    login: site.accounts.userLogin,
    accounts: site.accounts,
    repository: (name) => site.repository(name),
    removeRepository: (name) => site.removeRepository(name),
    editPullRequest: (name, number, edit) => site.editPullRequest(site.repository(name), number, edit),
    requests: door.requests,
    violations: door.violations,
    failNext: (matcher, status, options) => door.failNext(matcher, status, options),
    addRepository: (name, localGitDir) => site.addRepository(name, localGitDir),
    openPullRequest: async (name, pull) => ({ ...(await site.openPullRequest(site.repository(name), pull)) }),
    push: async (name, localGitDir, branch) => site.push(site.repository(name), localGitDir, branch),
    addComment: (name, number, comment) => ({ ...site.addComment(site.repository(name), number, comment) }),
    addReview: (name, number, review) => site.addReview(site.repository(name), number, review),
    comments: (name, number) =>
      structuredClone(site.repository(name).comments.filter((each) => each.number === number)),
    statuses: (name, sha) => structuredClone(site.repository(name).statuses.filter((each) => each.sha === sha)),
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
      await rm(storageDir, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}
