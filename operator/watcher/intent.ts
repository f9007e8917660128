import { type PullRequestRun, type RunSpec, rerunAnnotation } from "../../crds/pull-request-run.ts";
import type { WatchSpec } from "../../crds/watched-repository.ts";
import { parseDuration } from "../../lib/duration.ts";
import type { Pull } from "../github/pulls.ts";
import { inputsDigestOf, sandboxExpiryOf } from "../run/lifetime.ts";
import { conditionOf } from "../run/status.ts";
import type { WatchRecord } from "../store/pull-records.ts";
import { needsApproval } from "./commands.ts";

/** So that a first install does not run every forgotten pull request. */
const idleMs = 14 * 24 * 3_600_000;
const retryMs = 5 * 60_000;
/** How long a verdict may wait for GitHub after its pull request has closed. */
const unpostedMs = 24 * 3_600_000;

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
  | { kind: "run"; spec: RunSpec & { pullRequest: number }; rerun?: string; dueAt?: number };

export const revisionOf = ({ head, base }: Pull): string => `${head.sha} ${base.label}`;

export function intentFor(facts: Facts): Intent {
  const { spec, pull, record, run, now } = facts;
  if (!pull?.isOpen) return afterClosing(facts);
  const hasRun = run?.spec.head === pull.head.sha;
  // A filter that stops matching, as when a label goes, does not take back what has been started.
  const isIdle = Date.parse(pull.updatedAt) < now - idleMs;
  const isWanted = hasRun || record.forcedSha === pull.head.sha || (facts.passesFilters && !isIdle);
  if (!isWanted || record.retired === revisionOf(pull)) return { kind: "none" };

  const retryAt = hasRun ? retryTime(run, pull) : undefined;
  const rerun =
    record.rerun ?? (retryAt !== undefined && retryAt <= now ? `attempt-${run?.status.attempt}` : undefined);
  const pruneAt = hasRun && !rerun && retryAt === undefined && isAtRest(run) ? pruningTime(run, spec) : undefined;
  if (pruneAt !== undefined && pruneAt <= now) return { kind: "none", isPruned: true };
  const own = {
    repository: spec.repository,
    pullRequest: pull.number,
    head: pull.head.sha,
    ...spec.run,
    ...(record.keep?.sha === pull.head.sha && { keepFor: record.keep.keepFor }),
    ...(needsApproval(pull, record) && { needsApproval: true }),
  };
  return { kind: "run", spec: own, rerun, dueAt: rerun ? undefined : (retryAt ?? pruneAt) };
}

/** The evidence of a finished run may stay for a while. Nothing else does. */
function afterClosing({ spec, record, run, now }: Facts): Intent {
  const { pullRequest } = run?.spec ?? {};
  if (!run?.status.verdict || !isObserved(run) || !pullRequest) return { kind: "none" };
  const keptMs = Math.max(parseDuration(spec.retention.closed), isAtRest(run) ? 0 : unpostedMs);
  const dueAt = (record.closedAt ?? now) + keptMs;
  return dueAt <= now ? { kind: "none" } : { kind: "run", spec: { ...run.spec, pullRequest, keepFor: "0s" }, dueAt };
}

const isObserved = (run: PullRequestRun) => run.status.inputsDigest === inputsDigestOf(run);

/** For a run that is of the right commit, and still will never report on it. */
function retryTime(run: PullRequestRun, { base }: Pull): number | undefined {
  const { verdict, headSha, baseRef = base.label, completionTime = "" } = run.status;
  if (!isObserved(run)) return undefined;
  // The head has been elsewhere and back.
  const wasPassedOver = verdict && conditionOf(run.status, "Published")?.reason === "Superseded";
  if (baseRef !== base.label || wasPassedOver) return 0;
  // It could not read the repository, and we just have.
  return verdict && !headSha ? Date.parse(completionTime) + retryMs : undefined;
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
