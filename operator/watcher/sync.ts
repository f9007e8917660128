import { isDeepStrictEqual } from "node:util";
import type { PullRequestRun } from "../../crds/pull-request-run.ts";
import type { WatchedRepository } from "../../crds/watched-repository.ts";
import { skippedNotice } from "../../report/markdown/notices.ts";
import { pushEntry } from "../audit/push.ts";
import type { Deps } from "../deps.ts";
import type { Remote } from "../github/api.ts";
import { checkProgress, ensureCheck } from "../github/checks.ts";
import { ensureComment } from "../github/comments.ts";
import { isFinal } from "../github/errors.ts";
import { changedFiles, findPull, type Pull } from "../github/pulls.ts";
import { collectionPath, objectPath } from "../kube/paths.ts";
import { findRun } from "../kube/runs.ts";
import { dismissedOn } from "../memory/feedback/ledger.ts";
import { readMemory } from "../memory/runs.ts";
import { markerOf, threadKey, threadName } from "../publish/thread.ts";
import { canonicalRepository } from "../repository.ts";
import { watcherOf } from "../run/owner.ts";
import type { WatchRecord } from "../store/pull-records.ts";
import { needsApproval } from "./commands.ts";
import { filtersPaths, isWanted, touchesPaths } from "./filters.ts";
import { type Intent, intentFor, revisionOf, rewritten } from "./intent.ts";
import { obeyCommands } from "./obey.ts";
import { newRun, recordKey, runNameOf } from "./owned-run.ts";

/** Also keeps a timer within what setTimeout takes. */
const longestSleepMs = 6 * 3_600_000;
const whileDeletingMs = 5000;

/**
 * Brings one pull request's run in line with GitHub. It reads the pull request afresh and takes nothing from an event,
 * so events may come late, twice or never. Resolves to when it is next due.
 */
export async function syncPull(
  watched: WatchedRepository,
  number: number,
  deps: Deps,
  onTermsChanged: (runKey: string) => void,
): Promise<number | undefined> {
  const { spec, metadata } = watched;
  const runKey = `${metadata.namespace}/${runNameOf(watched, number)}`;
  // The run comes first, so that the pull request is never older than what the run has seen of it.
  const run = await findRun(deps.kube, runKey);
  if (run?.metadata.deletionTimestamp) return whileDeletingMs;
  if (run && watcherOf(run)?.uid !== metadata.uid)
    throw new Error(`The run ${runKey} is not this WatchedRepository's.`);
  const remote = deps.github.remote(canonicalRepository(spec.repository));
  const pull = await findPull(remote, number);
  const now = deps.now();

  const key = recordKey(metadata.uid, number);
  const stored = await deps.store.watched.read(key);
  if (!stored && !run && !pull?.isOpen) return undefined;
  let record = stored ?? firstRecord(watched, runKey, run, now);
  record = { ...record, advisory: spec.advisory, closedAt: pull?.isOpen ? undefined : (record.closedAt ?? now) };
  let passesFilters = false;
  if (pull?.isOpen) {
    const thread = { repository: remote.url, number, name: threadName(spec.run) };
    const { findings = [], subjects } = (await deps.store.threads.read(threadKey(thread))) ?? {};
    record = await obeyCommands(remote, { pull, record, run, findings, subjects, now }, deps);
    const memory = await readMemory(remote.url, deps);
    if (memory) record.turnedDown = dismissedOn(memory, number);
    if (isWanted(pull, spec.filters)) {
      record.paths = await judgePaths(remote, watched, pull, record);
      passesFilters = record.paths?.match ?? true;
    }
  }

  const intent = intentFor({ spec, pull, passesFilters, record, run, now });
  if (pull && intent.kind === "none" && intent.isPruned) record.retired = revisionOf(pull);
  if (pull?.isOpen && needsApproval(pull, record) && record.asked?.sha !== pull.head.sha) {
    record.asked = { sha: pull.head.sha, hasMoved: record.asked !== undefined };
  }
  await deps.store.watched.write(key, record);
  const isNewHead = pull && intent.kind === "run" && intent.spec.head !== run?.spec.head;
  const pushed = isNewHead && (await pushEntry(remote, pull, runKey));
  await carryOut(intent, watched, run, deps);
  if (pushed) deps.audit.record(pushed);
  if (record.rerun) await deps.store.watched.write(key, { ...record, rerun: undefined });
  onTermsChanged(runKey);

  const isSkipped = pull?.isOpen && intent.kind === "none" && !passesFilters && isWanted(pull, spec.filters);
  if (isSkipped) await reportSkipped(remote, watched, pull);
  const dueAt = intent.kind === "run" ? intent.dueAt : undefined;
  return dueAt && Math.min(dueAt - now, longestSleepMs);
}

/** A run without a record means that the volume was lost. The run then says what people had asked for. */
function firstRecord(
  { metadata, spec }: WatchedRepository,
  key: string,
  run: PullRequestRun | undefined,
  now: number,
): WatchRecord {
  return {
    run: { key, repository: spec.repository },
    dismissed: run?.status.dismissed ?? [],
    seen: { since: (!run && metadata.creationTimestamp) || new Date(now).toISOString(), commentId: 0 },
    approvedSha: run?.spec.needsApproval ? undefined : run?.spec.head,
  };
}

async function judgePaths(remote: Remote, { spec, metadata }: WatchedRepository, pull: Pull, { paths }: WatchRecord) {
  if (!filtersPaths(spec.filters)) return undefined;
  const asked = `${revisionOf(pull)} ${metadata.generation}`;
  if (paths?.asked === asked) return paths;
  const match = await touchesPaths(changedFiles(remote, pull.number), spec.filters);
  // The list is of whatever the head is now, and it must not excuse another commit.
  const after = match ? pull : await findPull(remote, pull.number);
  if (after && revisionOf(after) !== revisionOf(pull))
    throw new Error("The pull request changed while its files were listed.");
  return { asked, match };
}

async function carryOut(intent: Intent, watched: WatchedRepository, run: PullRequestRun | undefined, { kube }: Deps) {
  if (!run) {
    if (intent.kind === "run")
      await kube.ensure(collectionPath("PullRequestRun", watched.metadata.namespace), newRun(watched, intent.spec));
    return;
  }
  const path = objectPath("PullRequestRun", run.metadata);
  if (intent.kind === "none") return kube.remove(path);
  const next = rewritten(run, intent);
  if (isDeepStrictEqual(next, run)) return;
  // With no resource version: status changes all the time, and nobody else writes the spec.
  await kube.jsonPatch(path, [
    { op: "test", path: "/metadata/uid", value: run.metadata.uid },
    { op: "replace", path: "/spec", value: next.spec },
    ...(intent.rerun ? [{ op: "add", path: "/metadata/annotations", value: next.metadata.annotations }] : []),
  ]);
}

/** So that a required check does not wait for a run that will never come. */
async function reportSkipped(remote: Remote, { spec }: WatchedRepository, { head, number }: Pull): Promise<void> {
  const check = { sha: head.sha, name: threadName(spec.run) };
  try {
    if (await checkProgress(remote, check)) return;
    const summary = skippedNotice(head.sha);
    await ensureComment(remote, number, markerOf(check), summary, { creates: false });
    const title = "Skipped: no changed file matches the path filters";
    await ensureCheck(remote, { ...check, state: "skipped", title, summary });
  } catch (error) {
    if (!isFinal(error)) throw error;
  }
}
