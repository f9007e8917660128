import type { RunSpec } from "../../crds/pull-request-run.ts";
import type { Report } from "../../crds/report.ts";
import type { Verdict } from "../../crds/verdict.ts";
import { shorten } from "../../lib/text.ts";
import { headline } from "../../report/headline.ts";
import { renderComment, renderPendingComment } from "../../report/markdown.ts";
import { pageFile } from "../../report/select.ts";
import { canonicalRepository } from "../repository.ts";
import type { CommitStatus, GitHubApi } from "./api.ts";

const maxDescriptionLength = 140;

const states: Record<Verdict, CommitStatus["state"]> = {
  Passed: "success",
  Skipped: "success",
  Failed: "failure",
  Inconclusive: "error",
  Error: "error",
};

export interface Announcement {
  spec: RunSpec & { pullRequest: number };
  headSha: string;
  /** Absent while the run is in progress. */
  report?: Report;
  /** Absent when readers of the pull request could not reach the evidence. */
  evidenceUrl?: (path: string) => string;
  /** Only a public one. */
  previewUrl?: string;
}

/** Whoever picks the config or the base picks the verdict, so such a run has a comment and a status of its own. */
function contextOf({ base, config = {} }: RunSpec): string {
  return base !== undefined || Object.keys(config).length > 0 ? "trialrun/custom" : "trialrun";
}

/** Safe to repeat: the comment is edited in place, and only a context's latest status counts. */
export async function publish(github: GitHubApi, { spec, headSha, report, ...links }: Announcement): Promise<void> {
  const repository = canonicalRepository(spec.repository);
  const context = contextOf(spec);
  const text = report ? renderComment(report, links) : renderPendingComment({ headSha });
  await github.ensureComment(repository, spec.pullRequest, `<!-- ${context} -->`, text);
  await github.setCommitStatus(repository, {
    sha: headSha,
    context,
    state: report ? states[report.verdict] : "pending",
    description: report ? shorten(headline(report), maxDescriptionLength) : "Running",
    targetUrl: report && links.evidenceUrl?.(pageFile),
  });
}
