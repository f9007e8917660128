import { type PullRequestRun, type RunSpec, rerunAnnotation } from "../../crds/pull-request-run.ts";
import type { WatchSpec } from "../../crds/watched-repository.ts";
import { parseDuration } from "../../lib/duration.ts";
import { conditionOf } from "../controller/conditions.ts";
import { inputsDigestOf, sandboxExpiryOf } from "../controller/lifetime.ts";
import type { Pull } from "../github/pulls.ts";
import type { WatchRecord } from "../store/pull-records.ts";
import { needsApproval } from "./commands.ts";

export interface Facts {
  spec: WatchSpec;
  /** Undefined when GitHub no longer shows it. */
  pull: Pull | undefined;
  passesFilters: boolean;
  record: WatchRecord;
  run: PullRequestRun | undefined;
  now: number;
}

/** What should become of a pull request's run. */
export type Intent =
  | { kind: "none"; isPruned?: boolean }
  | { kind: "run"; spec: RunSpec & { pullRequest: number }; rerun?: string; pruneAt?: number };

export const revisionOf = ({ head, base }: Pull): string => `${head.sha} ${base.label}`;

export function intentFor(facts: Facts): Intent {
  const { spec, pull, record, run, now } = facts;
  if (!pull?.isOpen) return afterClosing(facts);
  const hasRun = run?.spec.head === pull.head.sha;
  // A filter that stops matching, as when a label goes, does not take back what has been started.
  const isWanted = facts.passesFilters || record.forcedSha === pull.head.sha || (hasRun && !hasOtherBase(run, pull));
  if (!isWanted || record.retired === revisionOf(pull)) return { kind: "none" };

  const rerun = record.rerun ?? (hasRun && isStale(run, pull) ? `attempt-${run.status.attempt}` : undefined);
  const pruneAt = hasRun && !rerun && isAtRest(run) ? pruningTime(run, spec) : undefined;
  if (pruneAt !== undefined && pruneAt <= now) return { kind: "none", isPruned: true };
  const own = {
    repository: spec.repository,
    pullRequest: pull.number,
    head: pull.head.sha,
    ...spec.run,
    ...(record.keep?.sha === pull.head.sha && { keepFor: record.keep.keepFor }),
    ...(needsApproval(pull, record) && { needsApproval: true }),
  };
  return { kind: "run", spec: own, rerun, pruneAt };
}

/** The evidence of a finished run may stay for a while. Nothing else does. */
function afterClosing({ spec, record, run, now }: Facts): Intent {
  const pruneAt = (record.closedAt ?? now) + parseDuration(spec.retention.closed);
  const { pullRequest } = run?.spec ?? {};
  if (!run?.status.verdict || !isObserved(run) || !pullRequest || pruneAt <= now) return { kind: "none" };
  return { kind: "run", spec: { ...run.spec, pullRequest, keepFor: "0s" }, pruneAt };
}

const isObserved = (run: PullRequestRun) => run.status.inputsDigest === inputsDigestOf(run);

const hasOtherBase = (run: PullRequestRun, { base }: Pull) =>
  isObserved(run) && run.status.baseRef !== undefined && run.status.baseRef !== base.label;

/** The run is of the right commit, and still will never report on it. */
function isStale(run: PullRequestRun, pull: Pull): boolean {
  const { status } = run;
  const missedGitHub = status.reason === "TimedOut" && !status.headSha;
  // The head has been elsewhere and back.
  const wasPassedOver = status.verdict !== undefined && conditionOf(status, "Published")?.reason === "Superseded";
  return isObserved(run) && (hasOtherBase(run, pull) || missedGitHub || wasPassedOver);
}

/** A verdict that has yet to be posted is not pruned. */
function isAtRest(run: PullRequestRun): boolean {
  const { reason = "" } = conditionOf(run.status, "Published") ?? {};
  return isObserved(run) && run.status.verdict !== undefined && !["NotYetPosted", "Retrying"].includes(reason);
}

const pruningTime = (run: PullRequestRun, { retention }: WatchSpec) =>
  Math.max(Date.parse(run.status.completionTime ?? "") + parseDuration(retention.open), sandboxExpiryOf(run));

export function rewritten(run: PullRequestRun, { spec, rerun }: Extract<Intent, { kind: "run" }>): PullRequestRun {
  const annotations = rerun ? { ...run.metadata.annotations, [rerunAnnotation]: rerun } : run.metadata.annotations;
  return { ...run, metadata: { ...run.metadata, ...(annotations && { annotations }) }, spec };
}
