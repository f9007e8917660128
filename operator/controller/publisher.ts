import type { PullRequestRun } from "../../crds/pull-request-run.ts";
import { emptyReport } from "../../crds/report.ts";
import { messageOf, oneLine, shorten } from "../../lib/text.ts";
import { attemptIdOf } from "../attempt-id.ts";
import { GitHubRefusal } from "../github/api.ts";
import { publish } from "../github/publish.ts";
import { evidenceUrl } from "../server/evidence.ts";
import type { Publication } from "../store/attempt-files.ts";
import { conditionOf } from "./conditions.ts";
import type { Deps } from "./deps.ts";
import { pinsOf } from "./phases/pin-commits.ts";

type PublisherDeps = Pick<Deps, "settings" | "signer" | "store" | "github" | "redactor">;

export const awaitsPublishing = ({ metadata, spec, status }: PullRequestRun): boolean =>
  spec.pullRequest !== undefined &&
  status.headSha !== undefined &&
  // Until then, the status is about another spec, which may have named another pull request.
  status.observedGeneration === metadata.generation &&
  conditionOf(status, "Published")?.status !== "True";

/**
 * Brings the pull request up to date with the run's status. It has a queue of its own, so GitHub can delay nothing
 * else. It leaves its result in the store, for the reconciler to put in status, and throws when it should be tried again.
 */
export async function ensurePublished(run: PullRequestRun, deps: PublisherDeps): Promise<void> {
  const { spec, status } = run;
  if (!awaitsPublishing(run) || spec.pullRequest === undefined) return;
  const id = attemptIdOf(run);
  const files = deps.store.attempt(id);
  const stage: Publication["stage"] = status.verdict ? "verdict" : "pending";
  const last = await files.publication.read();
  if (last?.stage === stage && !last.failure?.willRetry) return;

  const { head } = pinsOf(status);
  // The fallback serves when the volume was lost: status still knows the verdict.
  const report =
    status.reason && ((await files.report.read()) ?? emptyReport(status.reason, status.message ?? "", { head }));
  if (!run.metadata.deletionTimestamp) await files.create();
  try {
    await publish(deps.github, {
      spec: { ...spec, pullRequest: spec.pullRequest },
      headSha: head.sha,
      report,
      evidenceUrl: deps.settings.evidence.publicUrl ? (path) => evidenceUrl(deps, id, path) : undefined,
      previewUrl: deps.settings.previews.public ? status.previewUrl : undefined,
    });
  } catch (error) {
    const willRetry = !(error instanceof GitHubRefusal);
    const message = shorten(oneLine(deps.redactor.redact(messageOf(error))), 500);
    await files.publication.write({ stage, failure: { message, willRetry } });
    if (willRetry) throw error;
    return;
  }
  await files.publication.write({ stage });
}
