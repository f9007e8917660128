import type { V1Namespace } from "@kubernetes/client-node";
import type { PullRequestRun } from "../../crds/pull-request-run.ts";
import { messageOf } from "../../lib/text.ts";
import type { Deps } from "../deps.ts";
import { hasFinalizer, setFinalizer } from "../kube/finalizer.ts";
import { findRun } from "../kube/runs.ts";
import { deadlineOf, keepMsOf } from "../run/lifetime.ts";
import type { Admission } from "./admission.ts";
import { advance } from "./advance.ts";
import { removeFiles, removeNamespaces } from "./clean-up.ts";
import { describeStuck, isStuck, isTerminating, type Namespaces } from "./namespaces.ts";
import type { Outcome } from "./outcome.ts";
import { beginPass } from "./pass.ts";
import { namespacesOf } from "./phases/observe-pods.ts";
import type { PodWatches } from "./pod-watches.ts";
import { record, storedFacts } from "./record.ts";

/** Watches bring most changes at once. This catches the ones that they miss. */
const resyncMs = 10_000;

/** What the controller holds in memory. All of it is made again from the cluster after a restart. */
export interface Working {
  admission: Admission;
  namespaces: Namespaces;
  podWatches: Pick<PodWatches, "follow">;
}

/** Reads the world afresh, so that it may run at any time and any number of times. Resolves to when it is next due. */
export async function reconcile(key: string, deps: Deps, working: Working): Promise<number | undefined> {
  const { kube } = deps;
  const found = await findRun(kube, key);
  if (!found || (found.metadata.deletionTimestamp && !hasFinalizer(found))) return sweep(key, found, deps, working);

  const isOpen = !found.status.verdict && !deps.isUninstalling;
  const pass = beginPass(isOpen ? await setFinalizer(kube, found, true) : found, deps, working.admission);
  // Status says why nothing moves, and namespaces go, also while GitHub or the store is away.
  const errors: unknown[] = [];
  const outcome = await advance(pass).catch((error): Outcome | undefined => {
    errors.push(error);
    return found.status.verdict ? undefined : { kind: "waiting", message: `Trying again after: ${messageOf(error)}` };
  });
  const stored = await storedFacts(pass).catch((error) => {
    errors.push(error);
    return { isStoreAway: true };
  });

  const mayHaveAny = working.admission.hasPlace(key) || working.namespaces.seenOf(key).length > 0;
  const namespaces = mayHaveAny ? await working.namespaces.read(kube, key, pass.id.uid) : [];
  const stuck = namespaces.filter((namespace) => isStuck(namespace, deps));
  const run = await record(pass, { ...stored, outcome, stuck: stuck.map(describeStuck).join(" ") });

  const present = namespaces.filter((namespace) => !stuck.includes(namespace));
  // A watch that began before the sandbox exists would be refused, and would back off while the first pod starts.
  const hasPods = run.status.namespace !== undefined && !run.status.verdict && pass.pods.size > 0;
  working.admission.count(key, run, present);
  working.podWatches.follow(key, hasPods ? namespacesOf(pass.sandbox, [...pass.pods.keys()]) : []);
  await removeNamespaces(run, namespaces, deps);
  // A namespace that is terminating needs nothing more from an operator that is about to go.
  if (run.status.verdict && (present.length === 0 || deps.isUninstalling)) await setFinalizer(kube, run, false);
  await removeFiles(run, deps);
  if (errors.length > 0) throw errors[0];
  return dueIn(run, outcome, present, deps);
}

/** What a run that is gone has left. */
async function sweep(key: string, released: PullRequestRun | undefined, deps: Deps, working: Working) {
  working.podWatches.follow(key, []);
  const namespaces = await working.namespaces.read(deps.kube, key, released?.metadata.uid);
  const present = namespaces.filter((namespace) => !isStuck(namespace, deps));
  working.admission.count(key, undefined, present);
  await removeNamespaces(undefined, namespaces, deps);
  return present.length > 0 ? resyncMs : undefined;
}

function dueIn(run: PullRequestRun, outcome: Outcome | undefined, namespaces: V1Namespace[], deps: Deps) {
  const ifAhead = (ms: number) => (ms > 0 ? ms : Infinity);
  const times = namespaces.some(isTerminating) ? [resyncMs] : [];
  if (run.status.verdict) {
    if (namespaces.length > 0) times.push(keepMsOf(run, deps) > 0 ? keepMsOf(run, deps) : resyncMs);
  } else if (outcome?.kind !== "queued") {
    times.push(
      outcome?.kind === "waiting" ? (outcome.recheckMs ?? resyncMs) : 0,
      ifAhead(deadlineOf(run) - deps.now()),
    );
  }
  return times.length > 0 ? Math.min(...times) : undefined;
}
