import { isDeepStrictEqual } from "node:util";
import { formatProblems, parseConfigValue } from "../../crds/config-file.ts";
import type { WatchReason } from "../../crds/reasons.ts";
import type { WatchedRepository, WatchStatus } from "../../crds/watched-repository.ts";
import { messageOf, oneLine, shorten } from "../../lib/text.ts";
import type { Deps } from "../deps.ts";
import { latestComments } from "../github/comments.ts";
import { isFinal } from "../github/errors.ts";
import { openPulls } from "../github/pulls.ts";
import { objectPath } from "../kube/paths.ts";
import { commandIn } from "../memory/feedback/command.ts";
import { refuseRepository } from "../policy.ts";
import { canonicalRepository } from "../repository.ts";
import { memoryUrl } from "../server/links.ts";

interface State {
  reason: WatchReason;
  message: string;
}

/** Why it does not watch. Only a change of its spec or of the operator's settings can mend that. */
export function obstacleTo({ metadata, spec }: WatchedRepository, { settings, github }: Deps): State | undefined {
  const refusal = refuseRepository(settings.policy, metadata.namespace, spec.repository);
  if (refusal) return { ...refusal, reason: "RepositoryNotAllowed" };
  if (!github.hosts(canonicalRepository(spec.repository))) {
    const message = `Only repositories on ${settings.github.url} can be watched. For another host, apply a PullRequestRun with head and base.`;
    return { reason: "NotOnGitHub", message };
  }
  const { problems } = parseConfigValue(spec.run.config, "spec.run.config");
  if (problems) return { reason: "InvalidConfig", message: formatProblems(problems) };
  return spec.suspend ? { reason: "Suspended", message: "spec.suspend is set." } : undefined;
}

/**
 * For each pull request that is open or still has a run, a text that changes when it needs another look. While nothing
 * changes, GitHub answers 304, which costs nothing of the rate limit.
 */
export async function poll(watched: WatchedRepository, deps: Deps): Promise<Map<number, string>> {
  const { metadata, spec } = watched;
  const obstacle = obstacleTo(watched, deps);
  if (obstacle) {
    await report(watched, { ...obstacle, isStalled: obstacle.reason !== "Suspended" }, deps);
    return new Map();
  }

  const remote = deps.github.remote(canonicalRepository(spec.repository));
  if (deps.credentials.app && !(await deps.credentials.tokenFor(remote.url).catch(() => "unknown"))) {
    await report(
      watched,
      { reason: "AppNotInstalled", message: `The App is not installed on ${remote.url}.`, isStalled: true },
      deps,
    );
    return new Map();
  }
  const [pulls, comments] = await Promise.all([openPulls(remote), latestComments(remote)]).catch(async (error) => {
    const state: State = isFinal(error)
      ? {
          reason: "RepositoryNotFound",
          message: `${remote.url} does not exist, has moved, or may not be read by the operator.`,
        }
      : { reason: "GitHubUnavailable", message: messageOf(error) };
    await report(watched, { ...state, isStalled: isFinal(error) }, deps);
    throw error;
  });
  const withRuns = new Set<number>();
  for (const { watcherUid, pullRequest } of deps.runs.all())
    if (watcherUid === metadata.uid && pullRequest) withRuns.add(pullRequest);
  await report(
    watched,
    { reason: "Watching", message: `Polling every ${spec.pollInterval}.`, open: pulls.length },
    deps,
  );

  // A comment also moves updatedAt, but only by whole seconds.
  const lastCommand = (number: number) => comments.find((each) => each.number === number && commandIn(each.body))?.id;
  const mark = (facts: unknown) => JSON.stringify([metadata.uid, metadata.generation, facts]);
  return new Map([
    ...[...withRuns].map((number) => [number, mark("closed")] as const),
    ...pulls.map((pull) => [pull.number, mark([pull, lastCommand(pull.number), withRuns.has(pull.number)])] as const),
  ]);
}

/** Status holds no time of the last poll, so a repository at rest causes no write. */
async function report(watched: WatchedRepository, state: State & { isStalled?: boolean; open?: number }, deps: Deps) {
  const { metadata, status: before } = watched;
  const { reason, isStalled, open = before.openPullRequests } = state;
  const message = shorten(oneLine(deps.redactor.redact(state.message)), 2000);
  const condition = (type: "Ready" | "Stalled", isTrue: boolean) => {
    const status = isTrue ? ("True" as const) : ("False" as const);
    const same = before.conditions?.find((each) => each.type === type && each.status === status);
    const lastTransitionTime = same?.lastTransitionTime ?? new Date(deps.now()).toISOString();
    return { type, status, reason, message, observedGeneration: metadata.generation, lastTransitionTime };
  };
  const address = memoryUrl(deps, metadata.namespace, watched.spec.repository);
  const status: WatchStatus = {
    observedGeneration: metadata.generation,
    ...(open !== undefined && { openPullRequests: open }),
    ...(address && { memoryUrl: address }),
    conditions: [condition("Ready", reason === "Watching"), ...(isStalled ? [condition("Stalled", true)] : [])],
  };
  if (isDeepStrictEqual(status, before)) return;
  if (isStalled) deps.log.warn({ watched: `${metadata.namespace}/${metadata.name}`, reason }, message);
  await deps.kube.replace(`${objectPath("WatchedRepository", metadata)}/status`, { ...watched, status });
}
