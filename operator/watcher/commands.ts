import { longestKeep } from "../../crds/pull-request-run.ts";
import { durationPattern, parseDuration } from "../../lib/duration.ts";
import { hint } from "../../lib/suggest.ts";
import { code, codeBlock, prose } from "../../report/markdown/markup.ts";
import type { Pull } from "../github/pulls.ts";
import { sandboxExpiryOf } from "../run/lifetime.ts";
import type { WatchRecord } from "../store/pull-records.ts";
import { dismiss, forget, remember, rules } from "./memory-commands.ts";
import type { Answer, Command, Situation } from "./situation.ts";

export const needsApproval = ({ isFork, head }: Pull, { approvedSha }: WatchRecord): boolean =>
  isFork && approvedSha !== head.sha;

const howToApprove = ({ head }: Pull) => `Read it, and then write:\n\n${codeBlock(`/trialrun approve ${head.sha}`)}`;
const wanted = ({ head }: Pull) => ({ forcedSha: head.sha, retired: undefined });

const again: Command = (_, { comment, pull, record }) =>
  needsApproval(pull, record) && record.asked?.sha === pull.head.sha
    ? `This commit comes from a fork, and waits for approval. ${howToApprove(pull)}`
    : { ...wanted(pull), rerun: `comment-${comment.id}` };

/** Without the whole SHA, it counts only if no other commit can have been meant. A short one is easy to forge. */
const approve: Command = ([named = ""], { pull, record: { asked } }) => {
  const { sha } = pull.head;
  if (!pull.isFork) return "Only a commit from a fork needs approval.";
  const given = named.replaceAll("`", "").toLowerCase();
  const isPlain = asked?.sha === sha && !asked.hasMoved && sha.startsWith(given);
  if (given === sha || isPlain) return { ...wanted(pull), approvedSha: sha, asked: undefined };
  return `Nothing was approved, since the head may not be the commit that you mean. ${howToApprove(pull)}`;
};

const keep: Command = ([text = ""], { comment, pull, run, now }) => {
  const longestMs = parseDuration(longestKeep);
  if (!durationPattern.test(text) || parseDuration(text) > longestMs) {
    return `Give a time from \`0\` to \`${longestKeep}\`, as in \`/trialrun keep 2h\`.`;
  }
  const { sha } = pull.head;
  const ownRun = run?.spec.head === sha ? run : undefined;
  const finishedAt = Date.parse(ownRun?.status.completionTime ?? "");
  const isUp = ownRun && sandboxExpiryOf(ownRun) > now;
  // keepFor counts from the verdict, and people count from now.
  const keepMs = Math.min(parseDuration(text) + (isUp && !Number.isNaN(finishedAt) ? now - finishedAt : 0), longestMs);
  const kept = { keep: { sha, keepFor: `${Math.floor(keepMs / 1000)}s` } };
  return isUp || keepMs === 0 ? kept : { ...kept, ...wanted(pull), rerun: `comment-${comment.id}` };
};

const commands = new Map(Object.entries({ again, approve, keep, dismiss, remember, forget, rules }));

export function answer([verb = "again", ...words]: string[], situation: Situation): Answer {
  const command = commands.get(verb.toLowerCase());
  return (
    command?.(words, situation) ?? `There is no command ${code(verb, 40)}. ${prose(hint(verb, [...commands.keys()]))}`
  );
}
