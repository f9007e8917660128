import { isDeepStrictEqual } from "node:util";
import type { PullRequestRun } from "../../crds/pull-request-run.ts";
import { runEntries } from "../audit/resources.ts";
import { replaceStatus } from "../kube/runs.ts";
import { keepMsOf } from "../run/lifetime.ts";
import { evidenceUrl, memoryUrl, reportFileName, runPageUrl, signedUrl } from "../server/links.ts";
import { termsOf } from "../watcher/owned-run.ts";
import { recordEvents } from "./events.ts";
import { previewUrlOf } from "./kept.ts";
import type { Pass } from "./pass.ts";
import { countIsolated } from "./pod-health.ts";
import { type Facts, summarize } from "./summary.ts";

export async function storedFacts({ run, files, deps }: Pass): Promise<Partial<Facts>> {
  const [progress, publication, previewUrl, terms] = await Promise.all([
    run.status.verdict ? undefined : files.progress.read(),
    files.publication.read(),
    previewUrlOf(run, deps),
    termsOf(run, deps.store),
  ]);
  return { mergeBaseSha: progress?.mergeBaseSha, publication, previewUrl, terms };
}

/** Writes status, if it has changed. Where the store has told nothing, status keeps what it has. */
export async function record({ run, id, pods, deps }: Pass, known: Partial<Facts>): Promise<PullRequestRun> {
  const facts = {
    isolatedPods: countIsolated(pods),
    reportUrl: evidenceUrl(deps, id, reportFileName),
    pageUrl: runPageUrl(deps, id.uid),
    accessUrl: signedUrl(deps, "access", id),
    memoryUrl: memoryUrl(deps, run.metadata.namespace, run.spec.repository),
    previewUrl: keepMsOf(run, deps) > 0 ? run.status.previewUrl : undefined,
    now: deps.now(),
    ...known,
  };
  const status = summarize(run, facts, deps.redactor);
  if (isDeepStrictEqual(status, run.status)) return run;
  const updated = await replaceStatus(deps.kube, run, status);
  deps.metrics.observe(run.status, updated.status);
  for (const entry of runEntries(updated, run.status, deps.settings)) deps.audit.record(entry);
  await recordEvents(updated, run.status, deps);
  return updated;
}
