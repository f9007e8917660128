import { configFileNames } from "../../crds/config.ts";
import type { Pending } from "../../crds/memory.ts";
import type { Commit, Report } from "../../crds/report.ts";
import type { Origin } from "../../crds/rule.ts";
import { filesAtWork } from "../../operator/memory/pending.ts";
import { shortSha } from "../../report/words.ts";
import { workingTreeLabel } from "../../runner/project/checkout.ts";
import { type GitOptions, gitOrNothing } from "../../runner/project/git.ts";
import type { Sources } from "../../runner/project/source.ts";

const maxCommits = 5000;

/**
 * Where one of `branches` has taken a change in, if any has. It goes by content, since what was run is often a working
 * tree, and a squash or a rebase keeps no commit of it anyway.
 */
export async function mergeOf(
  { change, base, blobs = {} }: Pending,
  branches: string[],
  options: GitOptions,
): Promise<Origin | undefined> {
  const paths = Object.keys(blobs);
  if (paths.length === 0 || !/^\w+$/.test(base)) return undefined;
  const format = [
    "--format=%h",
    "--raw",
    "-z",
    "-m",
    "--relative",
    "--no-abbrev",
    "--no-renames",
    "--no-show-signature",
  ];
  const choice = [`--max-count=${maxCommits}`, "--full-history", "--no-follow", "--reverse", "--end-of-options"];
  for (const branch of branches) {
    const args = ["--literal-pathspecs", "log", ...format, ...choice, `${base}..${branch}`, "--", ...paths];
    const log = (await gitOrNothing(args, options)) ?? "";
    const missing = new Map(Object.entries(blobs));
    let commit = "";
    for (const [, id, path = "", sha] of log.matchAll(/:\d+ \d+ \w+ (\w+) \w+\0([^\0]*)|(\w+)\0/g)) {
      if (sha) commit = sha;
      else if (missing.get(path) === id) missing.delete(path);
      if (missing.size === 0) return { kind: "merge", label: `${change} (${shortSha(commit)})` };
    }
  }
  return undefined;
}

/** The blobs by which a merge of this change is recognised later: the changed files that ran, and a changed config. */
export async function blobsOf(report: Report, { head, base }: Sources): Promise<Pending["blobs"]> {
  const blobs: [string, string][] = [];
  for (const path of [...filesAtWork(report), ...configFileNames]) {
    const id = await head.idOf(path);
    if (id && id !== (await base.idOf(path))) blobs.push([path, id]);
  }
  return Object.fromEntries(blobs);
}

/** A branch or a pull request. Any other head goes by its commit, or all that CI checks out would be one change. */
export async function nameOfChange({ label = "", sha }: Commit, options: GitOptions): Promise<string> {
  if (/^#\d+$/.test(label)) return label;
  const named = label === workingTreeLabel ? "HEAD" : label;
  const ref = await gitOrNothing(["rev-parse", "--verify", "--quiet", "--symbolic-full-name", named], options);
  return /^refs\/\w+\/(.+)/.exec(ref ?? "")?.[1] ?? `commit ${shortSha(sha)}`;
}
