import type { PullRequestRun } from "../../crds/pull-request-run.ts";

/** The WatchedRepository that made a run, if one did. */
export const watcherOf = ({ metadata }: PullRequestRun) =>
  metadata.ownerReferences?.find(({ kind }) => kind === "WatchedRepository");
