import { resolve } from "node:path";
import { git } from "./git.ts";

export interface Signature {
  name: string;
  email: string;
  date: string;
}

export interface Commit {
  sha: string;
  tree: string;
  parents: string[];
  author: Signature;
  committer: Signature;
  message: string;
}

export interface ChangeSize {
  commits: number;
  changedFiles: number;
  additions: number;
  deletions: number;
}

/** Copies branches and tags into an empty folder, and returns the default branch. */
export async function cloneBare(localGitDir: string, gitDir: string): Promise<string> {
  // A local clone would bring along objects that no ref reaches.
  await git(gitDir, "clone", "--bare", "--no-local", "--", resolve(localGitDir), ".");
  await git(gitDir, "config", "uploadpack.allowReachableSHA1InWant", "true");
  await git(gitDir, "config", "uploadpack.allowFilter", "true");
  if (await resolveCommit(gitDir, "refs/heads/main")) await git(gitDir, "symbolic-ref", "HEAD", "refs/heads/main");
  return git(gitDir, "branch", "--show-current");
}

export async function copyBranch(localGitDir: string, gitDir: string, branch: string): Promise<void> {
  await git(gitDir, "fetch", "--no-tags", "--", resolve(localGitDir), `+refs/heads/${branch}:refs/heads/${branch}`);
}

export function resolveCommit(gitDir: string, ref: string): Promise<string | undefined> {
  return git(gitDir, "rev-parse", "--verify", "--end-of-options", `${ref}^{commit}`).then(
    (output) => /^[0-9a-f]{40}$/.exec(output)?.[0],
    () => undefined,
  );
}

export async function readCommit(gitDir: string, sha: string): Promise<Commit> {
  const output = await git(gitDir, "log", "-1", "--format=%T%n%P%n%an%n%ae%n%at%n%cn%n%ce%n%ct%n%B", sha, "--");
  const [tree = "", parents = "", ...rest] = output.split("\n");
  return {
    sha,
    tree,
    parents: parents.split(" ").filter(Boolean),
    author: signature(rest.slice(0, 3)),
    committer: signature(rest.slice(3, 6)),
    message: rest.slice(6).join("\n").trimEnd(),
  };
}

export async function measureChange(gitDir: string, baseSha: string, headSha: string): Promise<ChangeSize> {
  const summary = await git(gitDir, "diff", "--shortstat", `${baseSha}...${headSha}`, "--");
  const count = (noun: string) => Number(new RegExp(`(\\d+) ${noun}`).exec(summary)?.[1] ?? 0);
  return {
    commits: Number(await git(gitDir, "rev-list", "--count", `${baseSha}..${headSha}`, "--")),
    changedFiles: count("file"),
    additions: count("insertion"),
    deletions: count("deletion"),
  };
}

function signature([name = "", email = "", seconds]: string[]): Signature {
  return { name, email, date: new Date(Number(seconds) * 1000).toISOString().replace(".000", "") };
}

export async function changedFiles(gitDir: string, baseSha: string, headSha: string) {
  const diff = await git(
    gitDir,
    "-c",
    "core.quotePath=false",
    "diff",
    "--find-renames",
    `${baseSha}...${headSha}`,
    "--",
  );
  return diff
    .split(/^diff --git /m)
    .slice(1)
    .map((section) => {
      const [, from = "", filename = ""] = /^a\/(.+) b\/(.+)\n/.exec(section) ?? [];
      const patch = /^@@[\s\S]*/m.exec(section)?.[0].replace(/\n$/, "");
      return { filename, patch, previous_filename: from === filename ? undefined : from };
    });
}
