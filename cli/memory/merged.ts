import type { Pending } from "../../crds/memory.ts";
import type { Origin } from "../../crds/rule.ts";
import { type GitOptions, gitOrNothing } from "../../runner/project/git.ts";

const maxCommits = 5000;

/**
 * Where one of `branches` has taken a change in, if any has. It goes by content, since what was run is often a working
 * tree, and a squash or a rebase keeps no commit of it anyway.
 */
export async function mergeOf(
  { change, base, blobs = [] }: Pending,
  branches: string[],
  options: GitOptions,
): Promise<Origin | undefined> {
  if (blobs.length === 0 || !/^\w+$/.test(base)) return undefined;
  for (const branch of branches) {
    const format = ["--format=%h", "--raw", "-m", "--no-abbrev", "--no-renames", "--no-show-signature"];
    const range = [`--max-count=${maxCommits}`, "--reverse", "--end-of-options", `${base}..${branch}`, "--"];
    const log = await gitOrNothing(["-c", "diff.relative=false", "log", ...format, ...range], options);
    const missing = new Set(blobs);
    let commit = "";
    for (const line of log?.split("\n") ?? []) {
      if (line.startsWith(":")) missing.delete(line.split(" ")[3] ?? "");
      else commit = line || commit;
      if (missing.size === 0) return { kind: "merge", label: `${change} (${commit.slice(0, 7)})` };
    }
  }
  return undefined;
}
