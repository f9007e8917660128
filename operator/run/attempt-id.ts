import type { PullRequestRun } from "../../crds/pull-request-run.ts";

/** By uid, so that a run that is deleted and applied again shares nothing with its namesake. */
export interface AttemptId {
  uid: string;
  attempt: number;
}

export const attemptIdOf = (run: PullRequestRun): AttemptId => ({
  uid: run.metadata.uid,
  attempt: run.status.attempt ?? 0,
});
