import type { PullRequestRun } from "../../crds/pull-request-run.ts";
import { emptyReport, type Report } from "../../crds/report.ts";
import type { Reason } from "../../crds/verdict.ts";
import { renderComment } from "../../report/markdown/comment.ts";
import { approvalNotice, queuedNotice, runningNotice, stoppedNotice } from "../../report/markdown/notices.ts";
import { maxPatchBytes, readPatches } from "../../report/patches.ts";
import { pageFile } from "../../report/select.ts";
import type { Deps } from "../deps.ts";
import type { Remote } from "../github/api.ts";
import { type Check, checkProgress, ensureCheck } from "../github/checks.ts";
import { ensureComment } from "../github/comments.ts";
import { ensureDeployment } from "../github/deployments.ts";
import { GitHubRefusal, isFinal } from "../github/errors.ts";
import { keyOf } from "../kube/runs.ts";
import { rememberRun } from "../memory/runs.ts";
import { shareablePreviewUrl } from "../preview/address.ts";
import { attemptIdOf } from "../run/attempt-id.ts";
import { watcherOf } from "../run/owner.ts";
import { pinsOf } from "../run/status.ts";
import { evidenceUrl, runPageUrl } from "../server/links.ts";
import type { ThreadRecord } from "../store/pull-records.ts";
import { externalIdOf, openFindings, verdictCheck, waiverOf } from "./check.ts";
import { updateSubjects, withNotesDismissed } from "./dismissals.ts";
import { updateHistory } from "./history.ts";
import { ensureLineComments } from "./inline.ts";
import { picturesOf, uploadScreenshots } from "./screenshots.ts";
import { markerOf, threadKey } from "./thread.ts";

export type PublisherDeps = Pick<Deps, "settings" | "signer" | "store" | "github" | "redactor" | "log" | "audit"> & {
  restart(run: PullRequestRun): Promise<void>;
  /** The store has news for the run's status. */
  onNoted?(run: PullRequestRun): void;
};

/**
 * Writes to one thread. Every write first looks at what is there, so all of it is safe to repeat. What must be undone
 * later goes into the record before it goes to GitHub, since a write that seems to fail may have been carried out.
 */
export class Announcer {
  readonly #remote: Remote;
  readonly #deps: PublisherDeps;
  #record: ThreadRecord;

  constructor(remote: Remote, record: ThreadRecord, deps: PublisherDeps) {
    this.#remote = remote;
    this.#record = record;
    this.#deps = deps;
  }

  async speakFor(run: PullRequestRun): Promise<void> {
    const { headSha = "", reason } = run.status;
    if (this.#record.openSha !== headSha) await this.#cancelCheck();
    await this.#remember({ speaker: { key: keyOf(run), uid: run.metadata.uid }, openSha: headSha });
    await (reason ? this.#tellVerdict(run, reason) : this.#tellPending(run));
    await this.#deploy(run);
  }

  /** For when no run speaks: nothing may go on saying that one is running, or that a preview is up. */
  async withdraw({ check, deployment }: { check: boolean; deployment: boolean }): Promise<void> {
    const { openSha } = this.#record;
    if (check && openSha) {
      await this.#optional(() => this.#comment(stoppedNotice(openSha)));
      await this.#cancelCheck();
    }
    if (deployment) await this.#deploy(undefined);
  }

  /** After a refusal that is final. A deployment can still be ended, unless the pull request is gone. */
  giveUp({ isGone }: { isGone: boolean }): Promise<void> {
    return this.#remember({ openSha: undefined, ...(isGone && { isDeployed: undefined }) });
  }

  #tellPending(run: PullRequestRun): Promise<void> {
    const { headSha = "", queuePosition } = run.status;
    const { findings } = this.#record;
    const pageUrl = this.#deps.settings.evidence.publicUrl && runPageUrl(this.#deps, run.metadata.uid);
    const [state, title, text] = run.spec.needsApproval
      ? (["queued", "Waiting for approval", approvalNotice(headSha, watcherOf(run) !== undefined)] as const)
      : queuePosition
        ? (["queued", "Waiting in the queue", queuedNotice(headSha, findings, pageUrl)] as const)
        : (["in_progress", "Running", runningNotice(headSha, findings, pageUrl)] as const);
    return each([
      () => this.#comment(text),
      () => this.#check(run, { state, title, summary: text, detailsUrl: pageUrl }),
    ]);
  }

  async #tellVerdict(run: PullRequestRun, reason: Reason): Promise<void> {
    const { settings, store } = this.#deps;
    const { status } = run;
    const id = attemptIdOf(run);
    const files = store.attempt(id);
    const { head } = pinsOf(status);
    // The fallback serves when the volume was lost: status still knows the verdict.
    const stored = await files.report.read();
    const report = withNotesDismissed(stored ?? emptyReport(reason, status.message ?? "", { head }), status.dismissed);
    const history = await updateHistory(this.#record.findings, report, files.evidence);
    const { subjects = [], remembered } = this.#record;
    if (stored && remembered !== externalIdOf(run)) await rememberRun(run, stored, this.#deps);
    await this.#remember({
      findings: history,
      subjects: updateSubjects(subjects, report),
      remembered: externalIdOf(run),
    });

    const link = settings.evidence.publicUrl ? (path: string) => evidenceUrl(this.#deps, id, path) : undefined;
    const uploaded = await this.#screenshots(run, report);
    // GitHub fetches an image itself, and cannot sign in.
    const embeds = settings.evidence.embed !== false && !settings.signOn;
    const options = {
      evidenceUrl: link,
      imageUrl: (path: string) => uploaded[path] ?? (embeds ? link?.(path) : undefined),
      previewUrl: shareablePreviewUrl(settings, status),
      patches: await readPatches(report, (path) => files.evidence.read(path, maxPatchBytes + 1)),
      history,
      dismissed: status.dismissed,
      waiver: waiverOf(report, status),
      takesCommands: watcherOf(run) !== undefined,
    };
    const { thread } = this.#record;
    const review = { ...options, thread, sha: head.sha, report, open: openFindings(report, status) };
    await each([
      () => this.#comment(renderComment(report, options)),
      () => this.#check(run, { ...verdictCheck(report, status), detailsUrl: link?.(pageFile) }),
    ]);
    await this.#remember({ openSha: undefined });
    await this.#optional(() => ensureLineComments(this.#remote, review, (step) => this.#optional(step)));
  }

  /** A verdict does not wait for its pictures, and a fork's never enter the repository. */
  async #screenshots(run: PullRequestRun, report: Report): Promise<Record<string, string>> {
    const { settings, store, log } = this.#deps;
    const { branch } = settings.evidence;
    const { images, thread } = this.#record;
    const attempt = externalIdOf(run);
    if (!branch || !run.status.ownCommits) return {};
    if (images?.attempt === attempt) return images.urls;
    try {
      const place = { branch, folder: `${thread.number}/${report.head.sha}` };
      const { evidence } = store.attempt(attemptIdOf(run));
      const pictures = picturesOf(report, openFindings(report, run.status));
      const urls = await uploadScreenshots(this.#remote, place, pictures, evidence);
      await this.#remember({ images: { attempt, urls } });
      return urls;
    } catch (err) {
      log.warn({ ...thread, err }, "Could not put screenshots on the evidence branch");
      return {};
    }
  }

  async #comment(text: string): Promise<void> {
    const { thread } = this.#record;
    for (const { id, author } of await ensureComment(this.#remote, thread.number, markerOf(thread), text)) {
      this.#deps.log.warn({ ...thread, comment: id, author }, "Ignored a comment that imitates ours");
    }
  }

  #check(run: PullRequestRun, content: Omit<Check, "sha" | "name" | "externalId">): Promise<void> {
    const sha = run.status.headSha ?? "";
    return ensureCheck(this.#remote, {
      ...content,
      sha,
      name: this.#record.thread.name,
      externalId: externalIdOf(run),
    });
  }

  async #cancelCheck(): Promise<void> {
    const { openSha: sha, thread } = this.#record;
    if (!sha) return;
    const check = { sha, name: thread.name };
    await this.#optional(async () => {
      if ((await checkProgress(this.#remote, check)) !== "open") return;
      const title = "Stopped before it had a verdict";
      await ensureCheck(this.#remote, { ...check, state: "cancelled", title, summary: stoppedNotice(sha) });
    });
    await this.#remember({ openSha: undefined });
  }

  async #deploy(run: PullRequestRun | undefined): Promise<void> {
    const { previewUrl, headSha: sha = "" } = run?.status ?? {};
    const { thread, isDeployed } = this.#record;
    if (!previewUrl && !isDeployed) return;
    await this.#remember({ isDeployed: true });
    // Without its key: all who can read the repository can read a deployment.
    const live = previewUrl ? { sha, url: new URL("/", previewUrl).href } : undefined;
    await this.#optional(() => ensureDeployment(this.#remote, `${thread.name}/${thread.number}`, live));
    if (!live) await this.#remember({ isDeployed: undefined });
  }

  /** For what the verdict is complete without. */
  async #optional(step: Step): Promise<void> {
    await step().catch((err) => {
      if (!(err instanceof GitHubRefusal)) throw err;
      this.#deps.log.warn({ ...this.#record.thread, err }, "GitHub refused an optional write");
    });
  }

  async #remember(changes: Partial<ThreadRecord>): Promise<void> {
    this.#record = { ...this.#record, ...changes };
    await this.#deps.store.threads.write(threadKey(this.#record.thread), this.#record);
  }
}

type Step = () => Promise<void>;

/** One that fails does not keep the others back. Of several errors, it throws one that is worth a retry. */
async function each(steps: Step[]): Promise<void> {
  const errors: unknown[] = [];
  for (const step of steps) await step().catch((error) => errors.push(error));
  if (errors.length > 0) throw errors.find((error) => !isFinal(error)) ?? errors[0];
}
