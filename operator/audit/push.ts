import type { Remote } from "../github/api.ts";
import type { Pull } from "../github/pulls.ts";
import type { AuditEntry } from "./entry.ts";

/** A commit's own author is whatever its maker typed, so GitHub is asked. A fork's pushes are not in this list. */
async function pusherOf({ client, name }: Remote, { head, isFork }: Pull): Promise<string | undefined> {
  if (isFork) return undefined;
  const { data } = await client.request("GET /repos/{owner}/{repo}/activity", {
    ...name,
    ref: `refs/heads/${head.label}`,
    per_page: 10,
  });
  return data.find(({ after }) => after === head.sha)?.actor?.login;
}

/** For a head that is about to get a run. It never fails: without a pusher, it names the pull request's author as such. */
export async function pushEntry(remote: Remote, pull: Pull, run: string): Promise<AuditEntry> {
  const pusher = await pusherOf(remote, pull).catch(() => undefined);
  const details = { what: "request", cause: "push", pullRequest: pull.number, head: pull.head.sha };
  return {
    action: "started",
    actor: { via: "github", name: pusher ?? pull.author },
    repository: remote.url,
    run,
    details: { ...details, actorIs: pusher ? "pusher" : "author" },
  };
}
