import { RunError } from "../../crds/verdict.ts";
import { messageOf } from "../../lib/text.ts";
import { findPull, type Pull } from "../../operator/github/pulls.ts";
import type { Checkout } from "../../runner/project/checkout.ts";
import { remotesOf, remoteUrl, webUrlOf } from "../../runner/project/remotes.ts";
import { gitTokenFor, tokenFor } from "../github/host.ts";
import { octokitFor, repositoryAt } from "../github/repository.ts";
import type { PullName } from "./pull-name.ts";

/** A remote, and what its API says of a pull request. */
export interface PullLookup {
  remote: string;
  /** For git, on that remote's host. */
  token?: string;
  pull?: Pull;
  /** Why there is no `pull`. */
  whyUnknown?: string;
}

/** A number alone is one of the repository that changes merge into. Each repository numbers its own. */
export async function lookUpPull({ options }: Checkout, { number, repository: wanted }: PullName): Promise<PullLookup> {
  const remotes = await remotesOf(options);
  const addresses = await Promise.all(remotes.map((remote) => remoteUrl(remote, options)));
  const remote = remotes.find((_, index) => !wanted || isSame(webUrlOf(addresses[index] ?? ""), wanted));
  if (!remote)
    throw new RunError(
      "RepositoryNotFound",
      wanted
        ? `No remote of this checkout is ${wanted}. Run it in a clone of that repository, or git remote add upstream ${wanted}.`
        : "This repository has no remote to fetch a pull request from. Add one with git remote add origin URL.",
    );

  const repository = await repositoryAt(options.cwd, remote);
  if (!repository) return { remote, whyUnknown: `${remote} has no GitHub API` };
  const { owner, repo, url, apiUrl } = repository;
  const token = url && gitTokenFor(new URL(url), process.env);
  try {
    const pull = await findPull({ client: octokitFor(repository), name: { owner, repo } }, number);
    const cure = tokenFor(apiUrl, process.env) ? "" : " (a private repository needs GITHUB_TOKEN)";
    return { remote, token, pull, whyUnknown: pull ? undefined : `GitHub's API does not show it${cure}` };
  } catch (error) {
    return { remote, token, whyUnknown: `GitHub's API did not tell (${messageOf(error).replace(/\.$/, "")})` };
  }
}

/** An SSH address may have a host of the user's own naming, such as github.com-work. */
function isSame(address: string | undefined, wanted: string): boolean {
  const plain = (url: string) =>
    url
      .toLowerCase()
      .replace(/(\.git)?\/?$/, "")
      .replace(/^https?:\/\/((ssh|www)\.)?(github\.com)?([-_][\w-]+(?=\/))?/, "$3");
  return address !== undefined && plain(address) === plain(wanted);
}
