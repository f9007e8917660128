import { Octokit } from "@octokit/rest";
import { Postponed } from "../queue/backoff.ts";
import { GitHubRefusal } from "./errors.ts";
import type { Caller, Transport } from "./transport.ts";

const silent = () => {};

export interface RepositoryName {
  owner: string;
  repo: string;
}

/** Its errors are ours: a `GitHubRefusal`, a `Postponed`, or a plain one for an outage. None holds the request. */
export function createClient(apiUrl: string, transport: Transport, caller: Caller): Octokit {
  const octokit = new Octokit({
    baseUrl: apiUrl.replace(/\/$/, ""),
    userAgent: "trialrun",
    log: { debug: silent, info: silent, warn: silent, error: silent },
    request: { fetch: (url: string, init: RequestInit) => transport.fetch(caller, url, init) },
  });
  octokit.hook.error("request", (error) => {
    const { cause, message } = error;
    if (cause instanceof Postponed || cause instanceof GitHubRefusal) throw cause;
    const status = "response" in error && error.response?.status;
    if (!status) throw new Error(`Could not reach GitHub: ${message}`);
    // A token can be replaced. An outage's page differs each time, so it is left out.
    if (status === 401 || status >= 500)
      throw new Error(`GitHub answered ${status}${status === 401 ? ": bad credentials" : ""}.`);
    throw new GitHubRefusal(status, `GitHub refused it: ${message}`);
  });
  return octokit;
}
