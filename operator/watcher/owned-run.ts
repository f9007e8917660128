import { apiGroup, type PullRequestRun, type RunSpec, type RunStatus } from "../../crds/pull-request-run.ts";
import type { WatchedRepository } from "../../crds/watched-repository.ts";
import { digestOf } from "../../lib/token.ts";
import { keyOf } from "../kube/runs.ts";
import { watcherOf } from "../run/owner.ts";
import type { Store } from "../store/store.ts";

/** Holds the uid of the WatchedRepository that made a run. */
const watcherLabel = `${apiGroup}/watched-by`;

export const recordKey = (watcherUid: string, number: number): string => `${watcherUid}#${number}`;

export function runNameOf({ metadata: { name } }: WatchedRepository, number: number): string {
  const digest = digestOf(name).slice(0, 8);
  return `${name.length > 200 ? `${name.slice(0, 190)}${digest}` : name}-pr-${number}`;
}

/** The owner reference makes Kubernetes delete the run with its WatchedRepository. */
export function newRun(watched: WatchedRepository, spec: RunSpec & { pullRequest: number }) {
  const { apiVersion, kind, metadata } = watched;
  return {
    apiVersion,
    kind: "PullRequestRun",
    metadata: {
      name: runNameOf(watched, spec.pullRequest),
      labels: { [watcherLabel]: metadata.uid },
      ownerReferences: [{ apiVersion, kind, name: metadata.name, uid: metadata.uid, controller: true }],
    },
    spec,
  };
}

export interface Terms extends Pick<RunStatus, "advisory" | "dismissed"> {
  /** By replies and reactions. */
  turnedDown?: RunStatus["dismissed"];
}

/** A reaction is too slight to make a check pass, also when its finding has only since come to block. */
export function dismissedBy({ dismissed = [], turnedDown = [] }: Terms, findings: RunStatus["findings"] = []) {
  const taken = [...dismissed, ...findings.filter(({ blocking }) => blocking)].map(({ id }) => id);
  const all = [...dismissed, ...turnedDown.filter(({ id }) => !taken.includes(id))];
  return all.length > 0 ? all : undefined;
}

/** These can make a check pass, so they come from the watcher's own record and never from a run's spec. */
export async function termsOf(run: PullRequestRun, store: Store): Promise<Terms | undefined> {
  const { pullRequest, repository } = run.spec;
  const watcher = watcherOf(run);
  const record = watcher && pullRequest ? await store.watched.read(recordKey(watcher.uid, pullRequest)) : undefined;
  // Without a record, as after the loss of the volume, status keeps what it has.
  if (!record) return watcher ? undefined : {};
  if (record.run.key !== keyOf(run) || record.run.repository !== repository) return {};
  const { advisory, dismissed, turnedDown } = record;
  return { advisory: advisory || undefined, dismissed, turnedDown };
}
