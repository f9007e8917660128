import { createWriteStream } from "node:fs";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import type { Commit } from "../../crds/report.ts";
import type { Plan } from "../../crds/run-api.ts";
import { RunError } from "../../crds/verdict.ts";
import { GitError, git, gitOrNothing } from "./git.ts";
import { ObjectStore, type Sources } from "./source.ts";

export interface Remote {
  url: string;
  token: string;
}

/** Fetches the history without files to find the merge base, then the files of just the two commits. */
export async function fetchSources(
  remote: Remote,
  { head, base }: { head: Commit; base: Commit },
  scratch: string,
  signal: AbortSignal,
): Promise<Sources> {
  const history = await ObjectStore.create(join(scratch, "history.git"), signal);
  await fetchInto(history, remote, "--filter=tree:0", [head.sha, base.sha]);
  const sha = await gitOrNothing(["merge-base", head.sha, base.sha], history.options);
  if (!sha) throw new RunError("NoMergeBase", `${head.sha} and ${base.sha} have no commit in common.`);

  const files = await ObjectStore.create(join(scratch, "files.git"), signal);
  await fetchInto(files, remote, "--depth=1", [head.sha, sha]);
  const sourceOf = async (commit: Commit) => {
    const source = await files.source(commit, commit.sha);
    if (!source) throw new RunError("CommitNotFound", `${commit.sha} is not a commit.`);
    return source;
  };
  return { head: await sourceOf(head), base: await sourceOf({ ...base, sha }) };
}

/** For a run whose trees were sent as a git pack. */
export async function unpackSources(
  pack: Readable,
  { head, base }: Pick<Plan, "head" | "base">,
  trees: NonNullable<Plan["upload"]>,
  scratch: string,
  signal: AbortSignal,
): Promise<Sources> {
  const store = await ObjectStore.create(join(scratch, "files.git"), signal);
  const path = join(store.dir, "objects/pack/upload.pack");
  await pipeline(pack, createWriteStream(path));
  await gitOrNothing(["index-pack", "--strict", path], store.options);
  const sources = { head: await store.source(head, trees.headTree), base: await store.source(base, trees.baseTree) };
  if (sources.head && sources.base) return { head: sources.head, base: sources.base };
  throw new RunError("CommitNotFound", "The upload is no sound git pack with the two trees of spec.upload.");
}

async function fetchInto(store: ObjectStore, { url, token }: Remote, limit: string, shas: string[]): Promise<void> {
  // In the environment, since a command line can be read by other processes.
  const authorization = {
    GIT_CONFIG_COUNT: "1",
    GIT_CONFIG_KEY_0: "http.extraHeader",
    GIT_CONFIG_VALUE_0: `Authorization: Bearer ${token}`,
  };
  const options = { ...store.options, env: { ...store.options.env, ...authorization } };
  await git(["remote", "add", "origin", url], options);
  try {
    await git(["fetch", "--quiet", "--no-tags", limit, "origin", ...new Set(shas)], options);
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    const missing = /(?:not our ref|unadvertised object|remote ref) ([a-f0-9]{40})/.exec(error.message)?.[1];
    if (missing) throw new RunError("CommitNotFound", `The repository has no commit ${missing}.`);
    throw new RunError("SandboxLost", `The repository could not be fetched: ${error.message}`);
  }
}
