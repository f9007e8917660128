import type { Answer, Situation } from "../watcher/situation.ts";
import type { AuditEntry } from "./entry.ts";

/** What a comment's command has come to. A change to memory has entries of its own. */
export function commandEntries(
  repository: string,
  [verb = "again"]: string[],
  answer: Answer,
  { comment, pull, record }: Pick<Situation, "comment" | "pull" | "record">,
): AuditEntry[] {
  const command = verb.toLowerCase();
  const entry = (action: AuditEntry["action"], details: AuditEntry["details"]): AuditEntry => ({
    action,
    actor: { via: "github", name: comment.author },
    repository,
    run: record.run.key,
    details: { ...details, cause: "command", command, pullRequest: pull.number, head: pull.head.sha, url: comment.url },
  });
  if (typeof answer === "string") return [entry("refused", { what: "command", reason: answer })];

  const { approvedSha, keep, rerun, dismissed = record.dismissed } = answer;
  const added = dismissed.filter((one) => !record.dismissed.includes(one));
  const withdrawn = record.dismissed.filter(({ id }) => !dismissed.some((one) => one.id === id));
  return [
    ...(approvedSha ? [entry("approved", { what: "commit" })] : []),
    ...(keep ? [entry("changed", { what: "run", change: "keep", keepFor: keep.keepFor })] : []),
    ...(rerun ? [entry("started", { what: "request" })] : []),
    ...added.map(({ id, reason }) => entry("dismissed", { what: "pull-request", id, text: reason })),
    ...withdrawn.map(({ id }) => entry("changed", { what: "pull-request", change: "removed", kind: "dismissal", id })),
    ...(command === "rules" ? [entry("viewed", { what: "memory" })] : []),
  ];
}
