import { type PullRequestRun, rerunAnnotation } from "../../crds/pull-request-run.ts";
import type { Pull } from "../github/pulls.ts";
import { canonicalRepository } from "../repository.ts";
import type { Thread } from "../store/pull-records.ts";

/** Whoever picks the config or the base picks the verdict, so such a run has a comment and a check of its own. */
export const threadName = ({ base, config = {} }: { base?: string; config?: object }): Thread["name"] =>
  base !== undefined || Object.keys(config).length > 0 ? "trialrun/custom" : "trialrun";

export function threadOf({ spec }: PullRequestRun): Thread | undefined {
  if (spec.pullRequest === undefined || !URL.canParse(spec.repository)) return undefined;
  return { repository: canonicalRepository(spec.repository), number: spec.pullRequest, name: threadName(spec) };
}

export const markerOf = ({ name }: Pick<Thread, "name">): string => `<!-- ${name} -->`;

export const threadKey = ({ repository, number, name }: Thread): string =>
  `${repository.toLowerCase()}#${number}#${name}`;

/** A verdict on another commit, or against another base, says nothing of the pull request as it is now. */
export const isAbout = ({ spec, status }: PullRequestRun, { head, base }: Pull): boolean =>
  status.headSha === head.sha && (spec.base !== undefined || status.baseRef === base.label);

/**
 * Of several runs of one commit, the one that reports. It stays the same one unless it has nothing to tell, or
 * somebody has since asked for another on purpose.
 */
export function chooseSpeaker(runs: PullRequestRun[], lastUid: string | undefined): PullRequestRun | undefined {
  const startOf = ({ status }: PullRequestRun) => Date.parse(status.startTime ?? "") || 0;
  const preferences: ((run: PullRequestRun) => number | boolean)[] = [
    ({ spec }) => !spec.needsApproval,
    ({ status }) => status.verdict !== "Error",
    ({ status }) => Boolean(status.advisory || status.dismissed),
    (run) => (run.metadata.annotations?.[rerunAnnotation] || threadName(run.spec) !== "trialrun" ? startOf(run) : 0),
    ({ metadata }) => metadata.uid === lastUid,
    (run) => -startOf(run),
  ];
  return runs.toSorted((a, b) => preferences.map((of) => Number(of(b)) - Number(of(a))).find(Boolean) ?? 0)[0];
}
