import type { Octokit } from "@octokit/rest";
import { RunError } from "../../../crds/verdict.ts";
import type { RepositoryName } from "../../../operator/github/client.ts";
import { shortSha } from "../../../report/words.ts";
import type { Checkout } from "../../../runner/project/checkout.ts";
import { GitError } from "../../../runner/project/git.ts";
import { remotesOf } from "../../../runner/project/remotes.ts";
import { type GitHubRepository, octokitFor, repositoryAt } from "../../github/repository.ts";
import { lookUpPull } from "../../pull/find-pull.ts";
import type { PullName } from "../../pull/pull-name.ts";
import type { Place, Repository } from "../git/repository.ts";

/** The pull request that is checked out. */
export interface Pull {
  number: number;
  client: Octokit;
  name: RepositoryName;
  /** Pushes what is checked out, never by force, and gives its commit. */
  push(): Promise<string>;
}

const refuse = (message: string) => new RunError("BadUsage", message);

/** Makes sure, before anything runs, that a push would add this checkout's commits to that pull request and no other. */
export async function openPull(repository: Repository, checkout: Checkout, wanted: PullName): Promise<Pull> {
  const { number } = wanted;
  const { pull, whyUnknown, ...lookup } = await lookUpPull(checkout, wanted);
  const home = await repositoryAt(repository.top, lookup.remote);
  if (!pull || !home)
    throw new RunError("PullRequestNotFound", `Pull request ${number} cannot be read: ${whyUnknown}.`);
  if (!pull.isOpen) throw refuse(`Pull request ${number} is closed.`);
  const [client, name] = [octokitFor(home), { owner: home.owner, repo: home.repo }];
  const fork = pull.isFork && (await client.rest.pulls.get({ ...name, pull_number: number })).data.head.repo;
  const remote = pull.isFork
    ? await remoteOfFork(repository, home, fork ? fork.full_name : "a fork that is gone")
    : home.remote;

  const start = await repository.place();
  const target = `refs/heads/${pull.head.label}`;
  const isOnIt = start.branch
    ? await follows(repository, start, [target, `refs/pull/${number}/head`])
    : start.head === pull.head.sha;
  if (!isOnIt) throw refuse(`This checkout is not pull request ${number}. Check out its branch, ${pull.head.label}.`);
  if (!(await repository.descends(start.head, pull.head.sha))) {
    const cure = "Pull it first: the loop never force-pushes.";
    throw refuse(`Pull request ${number} is at ${shortSha(pull.head.sha)}, which this branch does not have. ${cure}`);
  }
  if (await repository.git(["status", "--porcelain", "--untracked-files=no"]))
    throw refuse(
      "With --pr the cluster judges a commit, and there are uncommitted changes. Commit or stash them first.",
    );

  async function push(): Promise<string> {
    const { branch, head } = await repository.place();
    if (branch !== start.branch || !(await repository.descends(head, start.head)))
      throw new RunError("Interrupted", "The checkout was moved, so nothing was pushed.");
    if (head === pull?.head.sha) return head;
    const plainly = ["--quiet", "--no-force", "--no-follow-tags", "--recurse-submodules=no"];
    const { signal } = checkout.options;
    await repository.git(["push", ...plainly, "--", remote, `${head}:${target}`], { signal }).catch((error) => {
      if (!(error instanceof GitError)) throw error;
      throw refuse(
        `The commits are on your branch, but git push failed, and the loop never forces it:\n${error.message}`,
      );
    });
    return head;
  }
  return { number, client, name, push };
}

/** Whether the branch has one of these names, here or upstream. */
async function follows(repository: Repository, { branch = "" }: Place, names: string[]): Promise<boolean> {
  const upstream = await repository.ask("config", "--get", `${branch.replace("refs/heads/", "branch.")}.merge`);
  return names.some((name) => name === branch || name === upstream);
}

async function remoteOfFork(repository: Repository, home: GitHubRepository, fullName: string): Promise<string> {
  for (const remote of await remotesOf({ cwd: repository.top })) {
    const found = await repositoryAt(repository.top, remote);
    if (found?.apiUrl === home.apiUrl && `${found.owner}/${found.repo}`.toLowerCase() === fullName.toLowerCase())
      return remote;
  }
  throw refuse(`Its branch is in ${fullName}, which is no remote of this checkout. Add it with git remote add.`);
}
