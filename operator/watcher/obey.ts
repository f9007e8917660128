import { commandEntries } from "../audit/comment-commands.ts";
import type { Deps } from "../deps.ts";
import type { Remote } from "../github/api.ts";
import { acknowledge, commentsOn, ensureComment } from "../github/comments.ts";
import { GitHubRefusal } from "../github/errors.ts";
import { mayWrite } from "../github/pulls.ts";
import { commandIn } from "../memory/feedback/command.ts";
import { readMemory, updateMemory } from "../memory/runs.ts";
import type { WatchRecord } from "../store/pull-records.ts";
import { answer } from "./commands.ts";
import { memoryIsOut } from "./memory-commands.ts";
import type { Answer, Effects, Situation } from "./situation.ts";

/**
 * Carries out the commands that the record has not seen, and resolves to the new record. The pull request must have
 * been read first: then a command that is new in a later pass was written after the head of this one was pushed.
 */
export async function obeyCommands(
  remote: Remote,
  situation: Omit<Situation, "comment" | "memory">,
  deps: Pick<Deps, "log" | "store" | "audit">,
): Promise<WatchRecord> {
  const { log, audit } = deps;
  const { number } = situation.pull;
  let { record } = situation;
  const { since, commentId } = record.seen;
  const writers = new Map<string, boolean>();

  for (const comment of await commentsOn(remote, number)) {
    const { id, author, createdAt, isEdited } = comment;
    if (id <= commentId) continue;
    // Every comment counts as seen, so that an old one cannot be edited into a command.
    record = { ...record, seen: { since, commentId: id } };
    const words = commandIn(comment.body);
    if (!words || Date.parse(createdAt) < Date.parse(since)) continue;

    const about = { repository: remote.url, number, comment: id, author };
    const recordAs = (result: Answer) => {
      for (const entry of commandEntries(remote.url, words, result, { ...situation, record, comment }))
        audit.record(entry);
    };
    writers.set(author, writers.get(author) ?? (author !== "" && (await mayWrite(remote, author))));
    if (!writers.get(author)) {
      // Not answered, or a stranger could use up the rate limit.
      log.warn(about, "Refused a command from someone without write permission");
      recordAs("The author has no write permission.");
      continue;
    }
    // GitHub does not say who edited it.
    const result = isEdited
      ? "An edited comment is no command. Write a new one."
      : answer(words, { ...situation, record, comment, memory: await readMemory(remote.url, deps) });
    const isRefused = typeof result === "string";
    log.info({ ...about, command: words[0], refusal: isRefused ? result : undefined }, "Read a command");
    recordAs(result);
    const { teach, reply, ...changes }: Effects = isRefused ? { reply: result } : result;
    record = { ...record, ...changes };
    const isLost = teach && !(await updateMemory(remote.url, deps, teach, { via: "github", name: author }));
    const text = isLost
      ? `${changes.dismissed ? "That holds for this pull request alone. " : ""}${memoryIsOut}`
      : reply;
    const answered = text
      ? ensureComment(remote, number, `<!-- trialrun reply ${id} -->`, text)
      : acknowledge(remote, comment);
    await answered.catch((err) => {
      if (!(err instanceof GitHubRefusal)) throw err;
      log.warn({ ...about, err }, "Could not answer a command");
    });
  }
  return record;
}
