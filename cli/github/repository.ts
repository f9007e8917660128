import type { Octokit } from "@octokit/rest";
import { createClient, type RepositoryName } from "../../operator/github/client.ts";
import { Transport } from "../../operator/github/transport.ts";
import { remotesOf, remoteUrl, webUrlOf } from "../../runner/project/remotes.ts";
import { apiUrlOf, tokenFor, type Variables } from "./host.ts";

export interface GitHubRepository extends RepositoryName {
  /** The checkout's name for it, such as "origin". */
  remote: string;
  /** Such as https://github.com/acme/store. Absent for a remote that is a path. */
  url?: string;
  apiUrl: string;
}

/** The repository that a checkout's pull requests go to: upstream in a fork's clone, and otherwise origin. */
export async function findGitHubRepository(
  dir: string,
  env: Variables = process.env,
): Promise<GitHubRepository | undefined> {
  for (const remote of await remotesOf({ cwd: dir })) {
    const repository = await repositoryAt(dir, remote, env);
    if (repository) return repository;
  }
  return undefined;
}

/** Nothing when the remote has no API. Whether its host is a GitHub shows only on asking it. */
export async function repositoryAt(
  dir: string,
  remote: string,
  env: Variables = process.env,
): Promise<GitHubRepository | undefined> {
  const address = await remoteUrl(remote, { cwd: dir });
  const site = URL.parse(webUrlOf(address) ?? "") ?? undefined;
  const [, owner, repo] = /([\w.-]+)\/([\w.-]+?)(?:\.git)?\/?$/.exec(site?.pathname ?? address) ?? [];
  const apiUrl = apiUrlOf(site, env);
  if (!owner || !repo || !apiUrl) return undefined;
  return { remote, owner, repo, apiUrl, url: site && `${site.origin}/${owner}/${repo}` };
}

/** It carries the user's token, if there is one for that host. Its errors are those of `createClient`. */
export function octokitFor({ apiUrl }: Pick<GitHubRepository, "apiUrl">, env: Variables = process.env): Octokit {
  const token = tokenFor(apiUrl, env);
  return createClient(apiUrl, new Transport(apiUrl, Date.now), { account: "user", token: async () => token });
}
