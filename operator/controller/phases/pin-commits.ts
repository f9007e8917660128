import type { RunStatus } from "../../../crds/pull-request-run.ts";
import { RunError } from "../../../crds/verdict.ts";
import type { Pin } from "../../github/api.ts";
import { canonicalRepository } from "../../repository.ts";
import { ended } from "../outcome.ts";
import type { Phase } from "../pass.ts";

export function pinsOf({ headSha = "", headRef, baseSha = "", baseRef }: RunStatus): { head: Pin; base: Pin } {
  return { head: { sha: headSha, label: headRef }, base: { sha: baseSha, label: baseRef } };
}

/** Turns names into commits, once: a push during the attempt changes nothing. */
export const pinCommits: Phase = async ({ run: { spec, status }, deps: { git, github } }) => {
  if (status.headSha) return undefined;
  const repository = canonicalRepository(spec.repository);
  try {
    await git.assertReadable(repository);
    const pull = spec.pullRequest === undefined ? undefined : await github.pullRequest(repository, spec.pullRequest);
    const pin = async (role: "head" | "base"): Promise<Pin> => {
      const ref = spec[role];
      if (ref === undefined && pull) return pull[role];
      if (ref === undefined) throw new RunError("BadUsage", `Without pullRequest, a run needs ${role}.`);
      const sha = await git.resolve(repository, ref);
      return { sha, label: sha === ref ? undefined : ref };
    };
    return { kind: "pinned", head: await pin("head"), base: await pin("base") };
  } catch (error) {
    if (error instanceof RunError) return ended(error.reason, error.message);
    throw error;
  }
};
