import type { Remote } from "./api.ts";
import { GitHubRefusal, ifNotFound } from "./errors.ts";

const message = "Add screenshots from Trialrun";

/** Adds files to a branch that shares no history with the code. Resolves to a commit that has them. Safe to repeat. */
export async function commitFiles(
  { client, name }: Remote,
  branch: string,
  files: Map<string, Buffer>,
): Promise<string> {
  const { git } = client.rest;
  const ref = await git.getRef({ ...name, ref: `heads/${branch}` }).catch(ifNotFound);
  const tip = ref && (await git.getCommit({ ...name, commit_sha: ref.data.object.sha })).data;
  if (tip && tip.message.trim() !== message) {
    throw new GitHubRefusal(409, `The branch ${branch} is not Trialrun's. Give evidence.branch a name that is free.`);
  }

  const entries = [];
  for (const [path, content] of files) {
    const { data } = await git.createBlob({ ...name, content: content.toString("base64"), encoding: "base64" });
    entries.push({ path, mode: "100644", type: "blob", sha: data.sha } as const);
  }
  const { data: tree } = await git.createTree({ ...name, base_tree: tip?.tree.sha, tree: entries });
  if (tip?.tree.sha === tree.sha) return tip.sha;

  const { sha } = (await git.createCommit({ ...name, message, tree: tree.sha, parents: tip ? [tip.sha] : [] })).data;
  await (tip
    ? git.updateRef({ ...name, ref: `heads/${branch}`, sha })
    : git.createRef({ ...name, ref: `refs/heads/${branch}`, sha }));
  return sha;
}
