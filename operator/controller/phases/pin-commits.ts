import type { RunSpec, RunStatus } from "../../../crds/pull-request-run.ts";
import { RunError } from "../../../crds/verdict.ts";
import { findPull, type Pin } from "../../github/pulls.ts";
import { canonicalRepository } from "../../repository.ts";
import { ended, type Outcome } from "../outcome.ts";
import type { Phase } from "../pass.ts";

export function pinsOf({ headSha = "", headRef, baseSha = "", baseRef }: RunStatus): { head: Pin; base: Pin } {
  return { head: { sha: headSha, label: headRef }, base: { sha: baseSha, label: baseRef } };
}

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
  const { git, github, store } = deps;
  if (status.headSha) return undefined;
  // The publisher has something to store as soon as there is a commit.
  await files.create();
  await store.description(id.uid).remove();
  if (spec.upload) return uploaded(spec, spec.upload);
  const repository = canonicalRepository(spec.repository);
  try {
    await git.assertReadable(repository);
    const pull =
      spec.pullRequest === undefined ? undefined : await findPull(github.remote(repository), spec.pullRequest);
    if (spec.pullRequest !== undefined && !pull) {
      return ended("PullRequestNotFound", `${repository} has no pull request ${spec.pullRequest}.`);
    }
    if (pull) await store.description(id.uid).write(pull.description);
    const pin = async (role: "head" | "base"): Promise<Pin> => {
      const ref = spec[role];
      if (ref === undefined && pull) return pull[role];
      if (ref === undefined) throw new RunError("BadUsage", `Without pullRequest, a run needs ${role}.`);
      const sha = await git.resolve(repository, ref);
      return { sha, label: sha === ref ? undefined : ref };
    };
    const [head, base] = [await pin("head"), await pin("base")];
    const isOwnHead = head.sha === pull?.head.sha ? !pull.isFork : isOwnRef(spec.head ?? "");
    return { kind: "pinned", head, base, ownCommits: isOwnHead && isOwnRef(spec.base ?? "") };
  } catch (error) {
    if (error instanceof RunError) return ended(error.reason, error.message);
    throw error;
  }
};
