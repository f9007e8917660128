import { RunError } from "../../crds/verdict.ts";
import { messageOf, oneLine, plural } from "../../lib/text.ts";
import type { Remote } from "../../operator/github/api.ts";
import { learnFromGitHub } from "../../operator/memory/feedback/learn.ts";
import { tokenFor } from "../github/host.ts";
import { findGitHubRepository, octokitFor } from "../github/repository.ts";
import { createProgressDisplay } from "../progress.ts";
import { ruleLines } from "./listing.ts";
import { withProject } from "./project.ts";

const mostPulls = 1000;

export const learnCommand = (dir: string, { pulls: maxPulls }: { pulls?: number }): Promise<void> =>
  withProject(dir, async ({ local, signal }) => {
    if (maxPulls === 0 || Number(maxPulls) > mostPulls)
      throw new RunError("BadUsage", `--pulls takes a number from 1 to ${mostPulls}.`);
    const remote = await remoteOf(dir);
    const before = await local.read();
    const display = createProgressDisplay();
    let [after, read] = [before, 0];
    try {
      for await (const { pull, change } of learnFromGitHub(remote, before, { maxPulls })) {
        after = await local.update(change);
        signal.throwIfAborted();
        if (pull === undefined) continue;
        read += 1;
        display.show({ state: "doing", message: `Read #${pull}` });
      }
    } catch (error) {
      if (error instanceof RunError) throw error;
      const kept =
        read > 0 ? ` What ${plural(read, "pull request")} taught is kept, and the next reading goes on.` : "";
      throw new RunError("BadUsage", `${remote.url} could not be read. ${messageOf(error)}${kept}`);
    } finally {
      display.stop();
    }
    const rules = added(before.rules, after.rules);
    const dismissals = added(before.dismissed, after.dismissed);
    const gains = `${plural(rules.length, "new rule")} and ${plural(dismissals.length, "dismissal")}`;
    console.log(oneLine(`Read ${plural(read, "pull request")} of ${remote.url}: ${gains}.`));
    for (const line of rules.flatMap(ruleLines)) console.log(line);
  });

const added = <T extends { id: string }>(before: T[], after: T[]) =>
  after.filter(({ id }) => !before.some((old) => old.id === id));

async function remoteOf(dir: string): Promise<Remote> {
  const repository = await findGitHubRepository(dir);
  if (!repository) throw new RunError("BadUsage", "This repository has no remote on GitHub to learn from.");
  const { owner, repo, apiUrl, url = `${owner}/${repo}` } = repository;
  if (!tokenFor(apiUrl, process.env)) {
    throw new RunError(
      "BadUsage",
      `Only maintainers' words count, and GitHub tells who they are only to somebody with write permission. Set GH_TOKEN to a token for ${url}, and GH_HOST unless that is on github.com.`,
    );
  }
  const client = octokitFor(repository);
  let identity: ReturnType<Remote["identity"]> | undefined;
  const identify = async () => (await client.rest.users.getAuthenticated()).data;
  return { url, name: { owner, repo }, client, identity: () => (identity ??= identify()) };
}
