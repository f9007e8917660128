// Finding commits by name in a user's checkout, and saying what to do when they are not there.
import { RunError } from "../../crds/verdict.ts";
import { shellWord } from "../../lib/shell.ts";
import { hint } from "../../lib/suggest.ts";
import { type GitOptions, git, gitOrNothing } from "./git.ts";
import { remotesOf } from "./remotes.ts";

/** A CI job's checkout seldom knows its remote's HEAD, but the job is told the branch. */
const ciVariables = [
  "GITHUB_BASE_REF",
  "CI_MERGE_REQUEST_TARGET_BRANCH_NAME",
  "CI_DEFAULT_BRANCH",
  "BITBUCKET_PR_DESTINATION_BRANCH",
  "BUILDKITE_PULL_REQUEST_BASE_BRANCH",
  "SYSTEM_PULLREQUEST_TARGETBRANCHNAME",
  "CHANGE_TARGET",
];

export const lookUp = (ref: string, options: GitOptions): Promise<string | undefined> =>
  gitOrNothing(["rev-parse", "--verify", "--quiet", "--end-of-options", `${ref}^{commit}`], options);

export const isShallow = async (options: GitOptions): Promise<boolean> =>
  (await git(["rev-parse", "--is-shallow-repository"], options)) === "true";

export async function resolveRef(ref: string, options: GitOptions): Promise<string> {
  const sha = await lookUp(ref, options);
  if (sha) return sha;
  const known = await lines(["for-each-ref", "--format=%(refname:short)", "--sort=-committerdate"], options);
  if (ref === "HEAD" || (known.length === 0 && !(await lookUp("HEAD", options))))
    throw new RunError(
      "CommitNotFound",
      `This ${known.length === 0 ? "repository" : "branch"} has no commits yet. Make one with git commit, or try the files as they are with trialrun review --all.`,
    );
  const fetched = (await remotesOf(options)).map((remote) => `${remote}/${ref}`).find((name) => known.includes(name));
  const advice = fetched ? `Did you mean "${fetched}"?` : hint(ref, known.slice(0, 20));
  const cure = fetched ? "" : await fetchAdvice(options);
  throw new RunError("CommitNotFound", `"${ref}" is not a branch, tag or commit of this repository. ${advice}${cure}`);
}

/** The name of the branch that changes merge into. The remote is not asked. */
export async function defaultBranchOf(options: GitOptions, env = process.env): Promise<string> {
  const all = await remotesOf(options);
  // Among several, a remote may be a contributor's fork or a place to deploy to.
  const remotes = all.length === 1 ? all : ["origin", "upstream"].filter((name) => all.includes(name));
  const onRemotes = (names: string[]) => remotes.flatMap((remote) => names.map((name) => `remotes/${remote}/${name}`));
  const anywhere = (names: string[]) => [...names.map((name) => `heads/${name}`), ...onRemotes(names)];
  const configured = await gitOrNothing(["config", "--get", "init.defaultBranch"], options);
  const candidates = [
    ...onRemotes(["HEAD"]),
    ...onRemotes(ciVariables.flatMap((name) => env[name] || [])),
    ...anywhere(["main", "master"]),
    ...anywhere([...(configured ? [configured] : []), "trunk", "develop", "development", "default"]),
  ];
  const format = "--format=%(refname) %(if)%(symref)%(then)%(symref:short)%(else)%(refname:short)%(end)";
  const listing = await lines(["for-each-ref", format, "refs/heads", "refs/remotes"], options);
  const names = new Map(listing.map((line) => line.split(" ") as [string, string]));
  const found = candidates.map((ref) => names.get(`refs/${ref}`)).find(Boolean);
  // With no remote, the only branch there is must be it.
  const only = all.length === 0 && names.size === 1 ? [...names.values()][0] : undefined;
  const name = found ?? only;
  if (name) return name;
  const [remote] = remotes;
  const cure =
    (await fetchAdvice(options)) || (remote ? ` Or run git remote set-head ${shellWord(remote)} --auto.` : "");
  throw new RunError("BadUsage", `This repository has no default branch to compare with. Name one with --base.${cure}`);
}

/** For a clone that lacks history or branches, a sentence with the command that gets both. Otherwise empty. */
export async function fetchAdvice(options: GitOptions): Promise<string> {
  const remotes = await remotesOf(options);
  const remote = remotes.includes("origin") ? "origin" : remotes[0];
  if (!remote) return "";
  const shallow = await isShallow(options);
  const mapping = await gitOrNothing(["config", "--get-all", `remote.${remote}.fetch`], options);
  if (!shallow && mapping?.includes("refs/heads/*")) return "";
  const refspec = shellWord(`+refs/heads/*:refs/remotes/${remote}/*`);
  return shallow
    ? ` This clone is shallow: run git fetch --unshallow ${shellWord(remote)} ${refspec} (in GitHub Actions, give actions/checkout fetch-depth: 0).`
    : ` This clone does not have every branch: run git fetch ${shellWord(remote)} ${refspec} to get them.`;
}

const lines = async (args: string[], options: GitOptions) => (await git(args, options)).split("\n").filter(Boolean);
