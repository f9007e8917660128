// Entries for what happens to the two resources. Those that follow from a change of status are told once.
import type { PullRequestRun, RunStatus } from "../../crds/pull-request-run.ts";
import type { WatchedRepository } from "../../crds/watched-repository.ts";
import type { RunDigest } from "../kube/run-index.ts";
import { keyOf } from "../kube/runs.ts";
import { inputsDigestOf } from "../run/lifetime.ts";
import type { Settings } from "../settings.ts";
import { changedBy } from "./changed-by.ts";
import { shortDigest } from "./digest.ts";
import type { AuditEntry } from "./entry.ts";

/** Kubernetes tells a controller nothing of who deleted an object. */
const unnamed = { via: "kubernetes" } as const;

/** For a run whose status has just been written in place of `before`. */
export function runEntries(run: PullRequestRun, before: RunStatus, settings: Settings): AuditEntry[] {
  const { metadata, spec, status } = run;
  const { config, upload, repository, ...plain } = spec;
  const asked = { ...plain, config: config && shortDigest(config), upload: upload?.headTree };
  const entries: AuditEntry[] = [];
  const add = (action: AuditEntry["action"], details: AuditEntry["details"], actor = changedBy(metadata, settings)) =>
    entries.push({ action, actor, repository, run: keyOf(run), attempt: status.attempt, details });

  // A deletion raises the generation too.
  const isChanged = status.observedGeneration !== before.observedGeneration && !metadata.deletionTimestamp;
  if (isChanged && before.observedGeneration > 0)
    add("changed", { what: "run", change: "spec", generation: status.observedGeneration, ...asked });
  if (status.attempt === before.attempt) return entries;

  const waiting = { ...run, spec: { ...spec, needsApproval: true } };
  if (!spec.needsApproval && before.inputsDigest === inputsDigestOf(waiting))
    add("approved", { what: "run", pullRequest: spec.pullRequest, head: spec.head });
  const attempt = { what: "attempt", uid: metadata.uid, ...asked };
  if (status.inputsDigest === before.inputsDigest)
    add("started", { ...attempt, voided: before.attempt }, { via: "operator" });
  else add("started", { ...attempt, superseded: before.attempt, supersededVerdict: before.verdict });
  return entries;
}

/** For a run that has gone, as the index last had it. */
export const runDeleted = ({ key, uid, repository, attempt, headSha, verdict }: RunDigest): AuditEntry => ({
  action: "changed",
  actor: unnamed,
  repository,
  run: key,
  attempt,
  details: { what: "run", change: "deleted", uid, head: headSha, verdict },
});

/** Nothing for a spec that status has already seen. */
export function watchedEntries(watched: WatchedRepository, settings: Settings): AuditEntry[] {
  const { metadata, spec, status } = watched;
  if (status.observedGeneration === metadata.generation || metadata.deletionTimestamp) return [];
  const { repository, advisory, suspend, learn } = spec;
  const details = {
    what: "watched-repository",
    change: metadata.generation === 1 ? "created" : "spec",
    name: keyOf(watched),
    generation: metadata.generation,
    spec: shortDigest(spec),
    advisory,
    suspend,
    learn,
  };
  return [{ action: "changed", actor: changedBy(metadata, settings), repository, details }];
}

export const watchedDeleted = (name: string, repository: string): AuditEntry => ({
  action: "changed",
  actor: unnamed,
  repository,
  details: { what: "watched-repository", change: "deleted", name },
});
