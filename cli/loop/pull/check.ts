import { setTimeout as sleep } from "node:timers/promises";
import { RunError } from "../../../crds/verdict.ts";
import { formatDuration } from "../../../lib/duration.ts";
import { messageOf } from "../../../lib/text.ts";
import { GitHubRefusal } from "../../../operator/github/errors.ts";
import { markerOf } from "../../../operator/publish/thread.ts";
import { Postponed } from "../../../operator/queue/backoff.ts";
import { shortSha } from "../../../report/words.ts";
import type { Pull } from "./pull.ts";

const checkName = "trialrun";
const [firstPauseMs, longestPauseMs] = [500, 15_000];

/** A check run or a commit status. */
export interface Check {
  /** A conclusion or a state. Absent while it is open. */
  result?: string;
  title: string;
  summary?: string;
  detailsUrl?: string;
  /** The login that also writes the comment. */
  author?: string;
}

/** The finished check of this very commit. An outage of GitHub is waited out. */
export async function awaitCheck(pull: Pull, sha: string, timeoutMs: number, signal: AbortSignal): Promise<Check> {
  const deadline = Date.now() + timeoutMs;
  let last = "";
  for (let pauseMs = firstPauseMs; ; pauseMs = Math.min(pauseMs * 1.5, longestPauseMs)) {
    let askedMs = 0;
    try {
      const check = await latestCheck(pull, sha);
      if (check?.result) return check;
      last = check
        ? `Its check says: ${check.title}`
        : "It has no check. Does a cluster watch this repository, and do its filters take this pull request?";
    } catch (error) {
      if (error instanceof GitHubRefusal) throw new RunError("BadUsage", `The check cannot be read. ${error.message}`);
      if (error instanceof Postponed) askedMs = error.waitMs;
      last = messageOf(error);
    }
    const leftMs = deadline - Date.now();
    if (leftMs <= 0)
      throw new RunError("TimedOut", `${shortSha(sha)} got no verdict in ${formatDuration(timeoutMs)}. ${last}`);
    await sleep(Math.min(Math.max(pauseMs, askedMs), leftMs), undefined, { signal });
  }
}

/** An App posts a check run, and a token a status. A token may be allowed to read only one kind. */
async function latestCheck(pull: Pull, ref: string): Promise<Check | undefined> {
  const asked = await Promise.allSettled([checkRunOn(pull, ref), statusOn(pull, ref)]);
  const found = asked.flatMap((each) => (each.status === "fulfilled" && each.value) || []);
  const errors = asked.flatMap((each) => (each.status === "rejected" ? [each.reason] : []));
  const outage = errors.find((error) => !(error instanceof GitHubRefusal));
  if (found.length === 0 && (outage || errors.length === asked.length)) throw outage ?? errors[0];
  return found[0];
}

async function checkRunOn({ client, name }: Pull, ref: string): Promise<Check | undefined> {
  const { data } = await client.rest.checks.listForRef({ ...name, ref, check_name: checkName });
  // A job of GitHub Actions may have the same name.
  const [run] = data.check_runs.filter(({ app }) => app?.slug !== "github-actions").sort((a, b) => b.id - a.id);
  return (
    run && {
      result: run.status === "completed" ? (run.conclusion ?? undefined) : undefined,
      title: run.output.title ?? "",
      summary: run.output.summary ?? undefined,
      detailsUrl: run.details_url ?? undefined,
      author: run.app?.slug && `${run.app.slug}[bot]`,
    }
  );
}

async function statusOn({ client, name }: Pull, ref: string): Promise<Check | undefined> {
  const statuses = await client.paginate(client.rest.repos.listCommitStatusesForRef, { ...name, ref, per_page: 100 });
  const status = statuses.find(({ context }) => context === checkName);
  return (
    status && {
      result: status.state === "pending" ? undefined : status.state,
      title: status.description ?? "",
      detailsUrl: status.target_url ?? undefined,
      author: status.creator?.login,
    }
  );
}

/** The cluster's comment on that commit. Anyone can imitate the marker, so it must be by the check's author. */
export async function commentOn(
  { client, name, number }: Pull,
  sha: string,
  { author }: Check,
): Promise<string | undefined> {
  const marker = markerOf({ name: checkName });
  const comments = await client.paginate(client.rest.issues.listComments, {
    ...name,
    issue_number: number,
    per_page: 100,
  });
  const body = comments.find(({ user, body }) => author && user?.login === author && body?.startsWith(marker))?.body;
  return body
    ?.split("\n")
    .at(-1)
    ?.includes(`head \`${shortSha(sha)}\``)
    ? body.slice(marker.length).trim()
    : undefined;
}
