import type { PullRequestRun } from "../../crds/pull-request-run.ts";
import { ifMissing } from "../../lib/files.ts";
import { messageOf, oneLine, shorten } from "../../lib/text.ts";
import { shortSha } from "../../report/words.ts";
import { GitHubRefusal, isFinal } from "../github/errors.ts";
import { findPull, type Pull } from "../github/pulls.ts";
import { keyOf } from "../kube/runs.ts";
import { attemptIdOf } from "../run/attempt-id.ts";
import { watcherOf } from "../run/owner.ts";
import { conditionOf } from "../run/status.ts";
import type { Publication } from "../store/attempt-files.ts";
import type { Thread, ThreadRecord } from "../store/pull-records.ts";
import { Announcer, type PublisherDeps } from "./announcer.ts";
import { chooseSpeaker, isAbout, threadKey } from "./thread.ts";

/**
 * Brings a thread up to date with the runs that name it, and asks GitHub nothing when it is. It leaves each run's
 * result in the store, for the reconciler to put in status, and throws when it should be tried again.
 */
export async function publishThread(thread: Thread, named: PullRequestRun[], deps: PublisherDeps): Promise<void> {
  const record = (await deps.store.threads.read(threadKey(thread))) ?? { thread, findings: [] };
  const runs = named.filter(hasNews);
  const settled = await Promise.all(runs.map((run) => isSettled(run, record, deps)));
  const due = runs.filter((_, index) => !settled[index]);
  const looseEnds = looseEndsOf(record, named);
  if (due.length === 0 && !looseEnds.check && !looseEnds.deployment) return;

  const remote = deps.github.remote(thread.repository);
  const announcer = new Announcer(remote, record, deps);
  let affected = due;
  let pull: Pull | undefined;
  // The volume may have been lost.
  for (const run of due) if (!run.metadata.deletionTimestamp) await deps.store.attempt(attemptIdOf(run)).create();
  try {
    pull = await findPull(remote, thread.number);
    if (!pull) throw new GitHubRefusal(404, "The pull request is gone, or the operator may no longer read it.");
    const speaker = chooseSpeaker(aboutPull(runs, pull), record.speaker?.uid);
    for (const run of due.filter((each) => each !== speaker)) {
      // A GitOps tool sees no change when only the base moves.
      if (!watcherOf(run) && run.status.headSha === pull.head.sha && !isAbout(run, pull)) await deps.restart(run);
      await note(run, deps, await withheld(run, pull, speaker, deps));
    }

    const speaks =
      speaker && (due.includes(speaker) || speaker.metadata.uid !== record.speaker?.uid || looseEnds.check);
    affected = speaks ? [speaker] : [];
    await (speaks ? announcer.speakFor(speaker) : announcer.withdraw(looseEnds));
    if (speaks) await note(speaker, deps);
  } catch (error) {
    const failure = {
      message: shorten(oneLine(deps.redactor.redact(messageOf(error))), 500),
      willRetry: !isFinal(error),
    };
    for (const run of affected) await note(run, deps, { failure });
    if (failure.willRetry) throw error;
    deps.log.warn({ ...thread, err: error }, "GitHub refused a report for good");
    await announcer.giveUp({ isGone: !pull });
  }
}

const aboutPull = (runs: PullRequestRun[], pull: Pull) => runs.filter((run) => isAbout(run, pull));

/** Until its generation is observed, a status is about another spec, which may have named another pull request. */
const hasNews = ({ metadata, spec, status }: PullRequestRun) =>
  status.headSha !== undefined &&
  // In a moment it will be known whether the run has to wait.
  (status.phase !== "Pending" || spec.needsApproval || status.queuePosition) &&
  status.observedGeneration === metadata.generation &&
  !(metadata.deletionTimestamp && (!status.verdict || status.reason === "Interrupted"));

/** A run that is still going will close its own check, or the check of its last attempt. */
function looseEndsOf({ speaker, openSha, isDeployed }: ThreadRecord, named: PullRequestRun[]) {
  const run = named.find(({ metadata }) => metadata.uid === speaker?.uid && !metadata.deletionTimestamp);
  const isGoing = run && (!run.status.verdict || run.status.observedGeneration !== run.metadata.generation);
  return { check: Boolean(openSha) && !isGoing, deployment: Boolean(isDeployed) && !run?.status.previewUrl };
}

function publicationOf({ status }: PullRequestRun): Pick<Publication, "stage" | "terms"> {
  const { verdict, advisory, dismissed, previewUrl } = status;
  if (status.queuePosition) return { stage: "pending", terms: "queued" };
  const hasTerms = verdict && (advisory || dismissed || previewUrl);
  const terms = hasTerms ? JSON.stringify([advisory, dismissed, Boolean(previewUrl)]) : undefined;
  return { stage: verdict ? "verdict" : "pending", terms };
}

const lastPublication = (run: PullRequestRun, { store }: PublisherDeps) =>
  store.attempt(attemptIdOf(run)).publication.read();

async function isSettled(run: PullRequestRun, { speaker }: ThreadRecord, deps: PublisherDeps): Promise<boolean> {
  const last = await lastPublication(run, deps);
  // When the volume is lost, what was posted stays as it is.
  if (!last) return conditionOf(run.status, "Published")?.status === "True";
  // An operator that kept no record of threads has opened this check.
  if (!speaker && last.stage === "pending" && !last.withheld) return false;
  const { stage, terms } = publicationOf(run);
  return last.stage === stage && last.terms === terms && !last.failure?.willRetry;
}

async function withheld(run: PullRequestRun, pull: Pull, speaker: PullRequestRun | undefined, deps: PublisherDeps) {
  const last = await lastPublication(run, deps);
  if (last?.stage === "verdict" && !last.failure && !last.withheld) return {};
  const [reason, message] =
    speaker && isAbout(run, pull)
      ? (["Duplicate", `The run ${keyOf(speaker)} reports on this commit.`] as const)
      : ([
          "Superseded",
          `The pull request is now ${shortSha(pull.head.sha)} against ${oneLine(pull.base.label)}.`,
        ] as const);
  return { withheld: { reason, message } };
}

async function note(
  run: PullRequestRun,
  { store, onNoted }: PublisherDeps,
  result: Partial<Publication> = {},
): Promise<void> {
  // The attempt may have been removed meanwhile.
  await store
    .attempt(attemptIdOf(run))
    .publication.write({ ...publicationOf(run), ...result })
    .catch(ifMissing(undefined));
  onNoted?.(run);
}
