import { RunError } from "../../crds/verdict.ts";
import type { Checkout } from "../../runner/project/checkout.ts";
import { Fetcher, type RemoteRefs } from "../../runner/project/fetcher.ts";
import { git, gitOrNothing } from "../../runner/project/git.ts";
import { lookUp, resolveRef } from "../../runner/project/refs.ts";
import type { Sources } from "../../runner/project/source.ts";
import { lookUpPull, type PullLookup } from "./find-pull.ts";
import type { PullName } from "./pull-name.ts";

/** What a pull request would merge into. */
interface Target {
  label: string;
  /** What to fetch, unless the checkout has it. */
  ref?: string;
  /** Its name in our store, once it is fetched. */
  revision: string;
  /** Words for the base that was assumed, where the API did not name the real one. */
  guess?: string;
}

const usualBranches = ["refs/heads/main", "refs/heads/master"];

/** Fetches a pull request and its base. `base` is the user's choice of one. What was guessed goes to the checkout's notes. */
export async function pullSources(
  checkout: Checkout,
  name: PullName,
  base?: string,
): Promise<{ sources: Sources; description?: string }> {
  const lookup = await lookUpPull(checkout, name);
  const { remote, token, pull, whyUnknown } = lookup;
  const label = `#${name.number}`;
  const prefix = `refs/pull/${name.number}`;
  const branch = base?.replace(`${remote}/`, "") ?? pull?.base.label;
  const fetcher = await Fetcher.open(checkout, remote, token);
  const refs = await fetcher.list([`${prefix}/*`, ...usualBranches, ...(branch ? [`refs/heads/${branch}`] : [])]);
  if (!refs.shas.has(`${prefix}/head`))
    throw new RunError(
      "PullRequestNotFound",
      `The remote ${remote} has no pull request ${label} (no ${prefix}/head). For one of another remote, give its address.`,
    );

  const target = base === undefined ? targetOf(lookup, refs, prefix) : await chosen(base, branch, refs, checkout);
  await fetcher.fetch({ pull: `${prefix}/head`, ...(target.ref && { target: target.ref }) });
  const { options } = checkout.store;
  const head = await git(["rev-parse", "refs/heads/pull"], options);
  const sha = await gitOrNothing(["merge-base", head, target.revision], options);
  if (!sha)
    throw new RunError(
      "NoMergeBase",
      `${label} and ${target.label} have no commit in common. Name its base with --base.`,
    );
  if (target.guess)
    checkout.notes.add(
      `${label} was compared with ${target.guess}, and its text was not read: ${whyUnknown}. --base names another base.`,
    );
  const sources = await checkout.fetchedSources({ sha: head, label }, { sha, label: target.label });
  return { sources, description: pull?.description };
}

function targetOf({ remote, pull }: PullLookup, { shas, defaultRef }: RemoteRefs, prefix: string): Target {
  const revision = "refs/heads/target";
  if (pull) {
    // Once it is merged, the branch has its commits. GitHub keeps where the branch stood before.
    const ref = `refs/heads/${pull.base.label}`;
    return { label: `${remote}/${pull.base.label}`, ref: pull.isOpen && shas.has(ref) ? ref : pull.base.sha, revision };
  }
  const merge = `${prefix}/merge`;
  if (shas.has(merge))
    return { label: `${merge}^`, ref: merge, revision: `${revision}^`, guess: `the first parent of ${merge}` };
  const ref = defaultRef ?? usualBranches.find((one) => shas.has(one));
  if (!ref)
    throw new RunError("BadUsage", `The remote ${remote} has no default branch to compare with. Name one with --base.`);
  const label = ref.replace("refs/heads", remote);
  return { label, ref, revision, guess: `the default branch, ${label}` };
}

/** The remote's branch is fresher than the checkout's copy, and an old copy would make others' commits part of the change. */
async function chosen(
  label: string,
  branch: string | undefined,
  { shas }: RemoteRefs,
  checkout: Checkout,
): Promise<Target> {
  const ref = `refs/heads/${branch}`;
  if (shas.has(ref)) return { label, ref, revision: "refs/heads/target" };
  const sha = await resolveRef(label, checkout.options);
  return { label, ref: (await lookUp(sha, checkout.store.options)) ? undefined : sha, revision: sha };
}
