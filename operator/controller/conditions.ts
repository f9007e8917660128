import type { Condition, PullRequestRun, RunStatus } from "../../crds/pull-request-run.ts";
import type { ConditionReason } from "../../crds/reasons.ts";
import { passes } from "../../crds/verdict.ts";
import { oneLine, plural, shorten } from "../../lib/text.ts";
import { conditionOf } from "../run/status.ts";
import type { Publication } from "../store/attempt-files.ts";

type Stated = Pick<Condition, "type" | "status" | "reason" | "message">;

export interface ConditionFacts {
  /** How many pods were seen to have passed the isolation check in this pass. */
  isolatedPods: number;
  publication?: Publication;
  /** The store could not be read, so a missing publication says nothing. */
  isStoreAway?: boolean;
  /** What blocks a namespace of the run from going, if anything does. */
  stuck?: string;
}

const stated = (type: Stated["type"], status: Stated["status"], reason: ConditionReason, message: string): Stated => ({
  type,
  status,
  reason,
  message,
});

/** The conditions that go with `next`. Their times move only when their status does. */
export function conditionsFor(run: PullRequestRun, next: RunStatus, facts: ConditionFacts, now: string): Condition[] {
  const carried = next.attempt === run.status.attempt ? run.status : { observedGeneration: -1 };
  const conditions = [...progress(next), isolated(next, carried, facts)];
  if (run.spec.pullRequest !== undefined) conditions.push(published(next, carried, facts));
  if (facts.stuck)
    conditions.push(stated("SandboxStuck", "True", "NamespaceNotRemoved", shorten(oneLine(facts.stuck), 2000)));
  return conditions.map((condition) => {
    const previous = conditionOf(run.status, condition.type);
    const lastTransitionTime = previous?.status === condition.status ? previous.lastTransitionTime : now;
    return { ...condition, observedGeneration: run.metadata.generation, lastTransitionTime };
  });
}

/** kstatus reads Reconciling and Stalled, which are present only when true. `Ready=False` alone is no failure to it. */
function progress({ verdict, phase = "Pending", reason, message = "", queuePosition }: RunStatus): Stated[] {
  const summary = message.split("\n")[0] ?? "";
  const is = (type: Stated["type"], status: Stated["status"]) =>
    stated(type, status, reason ?? (queuePosition ? "Queued" : phase), summary);
  if (!verdict) return [is("Ready", "Unknown"), is("Reconciling", "True"), is("Finished", "False")];
  if (passes(verdict)) return [is("Ready", "True"), is("Finished", "True")];
  return [is("Ready", "False"), is("Stalled", "True"), is("Finished", "True")];
}

function isolated(next: RunStatus, carried: RunStatus, { isolatedPods }: ConditionFacts): Stated {
  if (next.reason === "IsolationNotEnforced") {
    return stated("Isolated", "False", "IsolationNotEnforced", "A pod reached a port that its policy forbids.");
  }
  const previous = conditionOf(carried, "Isolated");
  if (isolatedPods > 0) {
    return stated("Isolated", "True", "PolicyHolds", `The isolation check passed in ${plural(isolatedPods, "pod")}.`);
  }
  return previous ?? stated("Isolated", "Unknown", "NotChecked", "No pod has completed the isolation check.");
}

function published(next: RunStatus, carried: RunStatus, { publication, isStoreAway }: ConditionFacts): Stated {
  if (next.verdict && !next.headSha) {
    return stated("Published", "False", "NoCommit", "The run ended before it had a commit to report on.");
  }
  const current = publication?.stage === (next.verdict ? "verdict" : "pending") ? publication : undefined;
  if (current?.failure) {
    return stated("Published", "False", current.failure.willRetry ? "Retrying" : "Refused", current.failure.message);
  }
  if (current?.withheld) return stated("Published", "False", current.withheld.reason, current.withheld.message);
  if (current?.stage === "verdict") return stated("Published", "True", "Posted", "The verdict is on the pull request.");
  const previous = conditionOf(carried, "Published");
  const isUnchanged = isStoreAway && carried.verdict === next.verdict;
  if (previous && (previous.status === "True" || isUnchanged)) return previous;
  return stated("Published", "Unknown", "NotYetPosted", "The verdict is not on the pull request yet.");
}
