import type { RunSpec } from "../../../crds/pull-request-run.ts";
import { RunError } from "../../../crds/verdict.ts";
import { findPull, type Pin } from "../../github/pulls.ts";
import { canonicalRepository } from "../../repository.ts";
import { ended, type Outcome } from "../outcome.ts";
import type { Pass, Phase } from "../pass.ts";
import { together } from "../together.ts";

const isSha = (ref: string) => /^[a-f0-9]{40}$/i.test(ref);

/** A host also serves the commits of forks, by their SHA and under refs such as refs/pull. */
const isOwnRef = (ref: string) => !isSha(ref) && !/^refs\/(?!heads\/|tags\/)/.test(ref);

/** The repository is not read, so only the sender can say whose files these are. */
function uploaded(
  { head = "", base = "" }: RunSpec,
  { headTree, baseTree, ownCommits = false }: NonNullable<RunSpec["upload"]>,
): Outcome {
  const pin = (ref: string, tree: string): Pin => (isSha(ref) ? { sha: ref.toLowerCase() } : { sha: tree, label: ref });
  return { kind: "pinned", head: pin(head, headTree), base: pin(base, baseTree), ownCommits };
}

/** Turns names into commits, once: a push or an edit during the attempt changes nothing. */
export const pinCommits: Phase = async ({ run: { spec, status }, id, files, deps }) => {
  if (status.headSha) return undefined;
  // The publisher has something to store as soon as there is a commit.
  await files.create();
  const description = deps.store.description(id.uid);
  await description.remove();
  if (spec.upload) return uploaded(spec, spec.upload);
  try {
    const { pull, head = pull?.head, base = pull?.base } = await lookUp(spec, deps);
    if (!head || !base) return ended("BadUsage", `Without pullRequest, a run needs ${head ? "base" : "head"}.`);
    if (pull) await description.write(pull.description);
    const isOwnHead = head.sha === pull?.head.sha ? !pull.isFork : isOwnRef(spec.head ?? "");
    return { kind: "pinned", head, base, ownCommits: isOwnHead && isOwnRef(spec.base ?? "") };
  } catch (error) {
    if (error instanceof RunError) return ended(error.reason, error.message);
    throw error;
  }
};

/** All that the spec names. A repository that cannot be read is the cause to give, so it comes first. */
async function lookUp(spec: RunSpec, { git, github }: Pass["deps"]) {
  const repository = canonicalRepository(spec.repository);
  async function pullOf(number: number) {
    const pull = await findPull(github.remote(repository), number);
    if (!pull) throw new RunError("PullRequestNotFound", `${repository} has no pull request ${number}.`);
    return pull;
  }
  async function pinOf(ref: string): Promise<Pin> {
    const sha = await git.resolve(repository, ref);
    return { sha, label: sha === ref ? undefined : ref };
  }
  const [, pull, head, base] = await together([
    git.assertReadable(repository),
    spec.pullRequest === undefined ? undefined : pullOf(spec.pullRequest),
    spec.head === undefined ? undefined : pinOf(spec.head),
    spec.base === undefined ? undefined : pinOf(spec.base),
  ]);
  return { pull, head, base };
}
