import type { PullRequestRun, RunStatus } from "../../crds/pull-request-run.ts";
import type { EventReason } from "../../crds/reasons.ts";
import { passes } from "../../crds/verdict.ts";
import { shorten } from "../../lib/text.ts";
import type { Deps } from "../deps.ts";
import { collectionPath } from "../kube/paths.ts";
import { keyOf } from "../kube/runs.ts";
import { conditionOf } from "../run/status.ts";

interface RunEvent {
  type: "Normal" | "Warning";
  reason: EventReason;
  message: string;
}

/** Events follow from changes of status, so each is told once, however often a run is reconciled. */
export function eventsBetween(before: RunStatus, after: RunStatus): RunEvent[] {
  const { attempt, verdict, reason, message = "" } = after;
  const events: RunEvent[] = [];
  if (attempt !== before.attempt) {
    events.push(
      after.restarts
        ? { type: "Warning", reason: "AttemptVoided", message }
        : { type: "Normal", reason: "Admitted", message: `Attempt ${attempt} has started.` },
    );
  }
  if (after.queuePosition && !before.queuePosition) events.push({ type: "Normal", reason: "Queued", message });
  if (after.namespace && after.namespace !== before.namespace) {
    events.push({ type: "Normal", reason: "Provisioning", message: `Running ${after.headSha} in ${after.namespace}.` });
  }
  if (verdict && reason && !before.verdict) {
    events.push({ type: passes(verdict) ? "Normal" : "Warning", reason, message: `${verdict}: ${message}` });
  }
  const published = conditionOf(after, "Published");
  if (after.headSha && published?.status === "False" && published.reason !== conditionOf(before, "Published")?.reason) {
    const isFault = ["Retrying", "Refused"].includes(published.reason);
    events.push({ type: isFault ? "Warning" : "Normal", reason: "NotPublished", message: published.message });
  }
  const stuck = conditionOf(after, "SandboxStuck");
  if (stuck && !conditionOf(before, "SandboxStuck")) {
    events.push({ type: "Warning", reason: "SandboxStuck", message: stuck.message });
  }
  return events;
}

/** An event that cannot be written is only logged: status already says the same. */
export async function recordEvents(run: PullRequestRun, before: RunStatus, { kube, log, now }: Deps): Promise<void> {
  const { name, namespace, uid } = run.metadata;
  for (const event of eventsBetween(before, run.status)) {
    log.info({ run: keyOf(run), attempt: run.status.attempt, reason: event.reason }, event.message);
    const time = new Date(now()).toISOString();
    await kube
      .ensure(collectionPath("Event", namespace), {
        ...event,
        message: shorten(event.message, 1000),
        metadata: { generateName: "trialrun-" },
        involvedObject: { apiVersion: run.apiVersion, kind: run.kind, namespace, name, uid },
        source: { component: "trialrun" },
        firstTimestamp: time,
        lastTimestamp: time,
        count: 1,
      })
      .catch((error) => log.warn({ run: keyOf(run), err: error }, "Could not record an event"));
  }
}
