import { isDeepStrictEqual } from "node:util";
import type { PullRequestRun } from "../../crds/pull-request-run.ts";
import { messageOf } from "../../lib/text.ts";
import { runEntries } from "../audit/resources.ts";
import { findRun, replaceStatus } from "../kube/runs.ts";
import { evidenceUrl, reportFileName, signedUrl } from "../server/evidence.ts";
import { memoryUrl } from "../server/memory-routes.ts";
import { termsOf } from "../watcher/owned-run.ts";
import { advance } from "./advance.ts";
import { cleanUp, ensureFinalizer, isReleased } from "./clean-up.ts";
import type { Deps } from "./deps.ts";
import { recordEvents } from "./events.ts";
import { previewUrlOf } from "./kept.ts";
import { deadlineOf } from "./lifetime.ts";
import type { Outcome } from "./outcome.ts";
import { beginPass, type Pass } from "./pass.ts";
import { namespacesOf } from "./phases/observe-pods.ts";
import { countIsolated } from "./pod-health.ts";
import type { PodWatches } from "./pod-watches.ts";
import { summarize } from "./summary.ts";

/** Watches bring most changes at once. This catches the ones that they miss. */
const resyncMs = 10_000;

/** Reads the world afresh, so that it may run at any time and any number of times. Resolves to when it is next due. */
export async function reconcile(key: string, deps: Deps, podWatches: PodWatches): Promise<number | undefined> {
  const found = await findRun(deps.kube, key);
  if (!found || isReleased(found)) {
    podWatches.follow(key, []);
    return undefined;
  }

  const pass = beginPass(await ensureFinalizer(found, deps), deps);
  let outcome: Outcome | undefined;
  try {
    outcome = await advance(pass);
  } catch (error) {
    // Status says why nothing moves, and what earlier attempts have left does not wait for it.
    await cleanUp(await record(pass, { kind: "waiting", message: `Trying again after: ${messageOf(error)}` }), deps);
    throw error;
  }
  const run = await record(pass, outcome);
  podWatches.follow(
    key,
    run.status.verdict || !run.status.namespace ? [] : namespacesOf(pass.sandbox, [...pass.pods.keys()]),
  );
  const cleanUpMs = await cleanUp(run, deps);

  if (run.status.verdict) return cleanUpMs;
  const recheckMs = outcome?.kind === "waiting" ? (outcome.recheckMs ?? resyncMs) : 0;
  const untilDeadlineMs = deadlineOf(run) - deps.now();
  return untilDeadlineMs > 0 ? Math.min(recheckMs, untilDeadlineMs) : recheckMs;
}

async function record({ run, id, files, pods, deps }: Pass, outcome: Outcome | undefined): Promise<PullRequestRun> {
  const facts = {
    outcome,
    isolatedPods: countIsolated(pods),
    mergeBaseSha: (await files.progress.read())?.mergeBaseSha,
    publication: await files.publication.read(),
    reportUrl: evidenceUrl(deps, id, reportFileName),
    accessUrl: signedUrl(deps, "access", id),
    memoryUrl: memoryUrl(deps, run.metadata.namespace, run.spec.repository),
    previewUrl: await previewUrlOf(run, deps),
    terms: await termsOf(run, deps.store),
    now: deps.now(),
  };
  const status = summarize(run, facts, deps.redactor);
  if (isDeepStrictEqual(status, run.status)) return run;
  const updated = await replaceStatus(deps.kube, run, status);
  for (const entry of runEntries(updated, run.status, deps.settings)) deps.audit.record(entry);
  await recordEvents(updated, run.status, deps);
  return updated;
}
