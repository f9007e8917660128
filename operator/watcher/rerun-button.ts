import type { PullRequestRun } from "../../crds/pull-request-run.ts";
import type { Deps } from "../deps.ts";
import { mayWrite } from "../github/pulls.ts";
import { collectionPath } from "../kube/paths.ts";
import { keyOf, restartRun } from "../kube/runs.ts";
import { externalIdOf } from "../publish/check.ts";
import { isSameRepository } from "../repository.ts";
import { conditionOf } from "../run/status.ts";

export interface Press {
  repository: string;
  sender: string;
  sha: string;
  /** Absent when it was for all of the App's checks. */
  externalId?: string;
  delivery: string;
}

/** For any run, watched or not. A check names its attempt, so a delivery that comes again finds nothing to do. */
export async function pressRerun(press: Press, { kube, github, log, audit }: Deps): Promise<string> {
  const { repository, sender, sha, externalId, delivery } = press;
  const runs = (await kube.list<PullRequestRun>(collectionPath("PullRequestRun"))).filter(
    (run) =>
      run.status.headSha === sha &&
      isSameRepository(run.spec.repository, repository) &&
      conditionOf(run.status, "Published")?.status === "True" &&
      (externalId ?? externalIdOf(run)) === externalIdOf(run),
  );
  if (runs.length === 0) return "The run of this check is gone, or has started again.";
  const about = { actor: { via: "github", name: sender }, repository } as const;
  const details = { what: "request", cause: "button", head: sha };
  if (!(await mayWrite(github.remote(repository), sender))) {
    log.warn({ repository, sender }, "Refused a rerun from someone without write permission");
    const reason = "The sender has no write permission.";
    audit.record({ action: "refused", ...about, details: { ...details, reason } });
    return reason;
  }
  for (const run of runs) {
    audit.record({ action: "started", ...about, run: keyOf(run), details });
    await restartRun(kube, run, `delivery-${delivery}`);
  }
  return "Running again.";
}
