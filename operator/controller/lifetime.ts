import { createHash } from "node:crypto";
import { type PullRequestRun, rerunAnnotation } from "../../crds/pull-request-run.ts";
import { parseDuration } from "../../lib/duration.ts";

/** Changes exactly when the attempt in hand should be superseded. */
export function inputsDigestOf({ spec, metadata }: PullRequestRun): string {
  const { repository, pullRequest, head, base, config, timeout } = spec;
  const inputs = [repository, pullRequest, head, base, config, timeout, metadata.annotations?.[rerunAnnotation]];
  // Only when they are there: a stored digest must stay valid.
  if (spec.upload) inputs.push(spec.upload);
  if (spec.needsApproval) inputs.push("needsApproval");
  return createHash("sha256").update(JSON.stringify(inputs)).digest("hex").slice(0, 16);
}

export const deadlineOf = ({ spec, status }: PullRequestRun): number =>
  spec.needsApproval && status.headSha
    ? Number.POSITIVE_INFINITY
    : Date.parse(status.startTime ?? "") + parseDuration(spec.timeout);

/** Until when the present attempt's namespace may exist. */
export function sandboxExpiryOf({ metadata, spec, status }: PullRequestRun): number {
  // A sandbox that is not isolated is not left running for anybody.
  if (metadata.deletionTimestamp || status.reason === "IsolationNotEnforced") return 0;
  if (!status.completionTime) return Number.POSITIVE_INFINITY;
  return Date.parse(status.completionTime) + parseDuration(spec.keepFor);
}
