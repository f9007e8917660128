import { type PullRequestRun, rerunAnnotation } from "../../crds/pull-request-run.ts";
import { parseDuration } from "../../lib/duration.ts";
import { digestOf } from "../../lib/token.ts";
import type { Deps } from "../deps.ts";

/** Changes exactly when the attempt in hand should be superseded. */
export function inputsDigestOf({ spec, metadata }: PullRequestRun): string {
  const { repository, pullRequest, head, base, config, timeout } = spec;
  const inputs = [repository, pullRequest, head, base, config, timeout, metadata.annotations?.[rerunAnnotation]];
  // Only when they are there: a stored digest must stay valid.
  if (spec.upload) inputs.push(spec.upload);
  if (spec.needsApproval) inputs.push("needsApproval");
  return digestOf(JSON.stringify(inputs)).slice(0, 16);
}

export const waitsForPlace = ({ spec, status }: PullRequestRun): boolean =>
  status.headSha !== undefined && !status.namespace && !status.verdict && !spec.needsApproval;

/** The wait for approval or for a place has no limit. */
export const deadlineOf = ({ spec, status }: PullRequestRun): number =>
  status.headSha && !status.namespace
    ? Number.POSITIVE_INFINITY
    : Date.parse(status.startTime ?? "") + parseDuration(spec.timeout);

/** Until when the present attempt's namespace may exist. */
export function sandboxExpiryOf({ metadata, spec, status }: PullRequestRun): number {
  // A sandbox that is not isolated, or of which nothing is known, is not left running for anybody.
  if (metadata.deletionTimestamp || ["IsolationNotEnforced", "StoreUnavailable"].includes(status.reason ?? ""))
    return 0;
  if (!status.completionTime) return Number.POSITIVE_INFINITY;
  return Date.parse(status.completionTime) + parseDuration(spec.keepFor);
}

export const keepMsOf = (run: PullRequestRun, { now, isUninstalling }: Pick<Deps, "now" | "isUninstalling">): number =>
  isUninstalling ? 0 : sandboxExpiryOf(run) - now();
