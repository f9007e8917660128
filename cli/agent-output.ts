import { join, resolve } from "node:path";
import type { Report } from "../crds/report.ts";
import { shellWord } from "../lib/shell.ts";
import { renderAgentText } from "../report/agent/text.ts";
import { readPatches } from "../report/patches.ts";
import { gitOrNothing } from "../runner/project/git.ts";
import type { LocalOptions } from "./local-run.ts";
import { nearPath } from "./near-path.ts";
import { type OutputFolder, reportFiles } from "./output-folder.ts";
import { spellPullName } from "./pull/pull-name.ts";

/** The options of the run, which its replay commands must repeat. */
export type Target = { dir: string } & Pick<LocalOptions, "head" | "pr" | "isolation" | "allowDownload">;

const shellLine = (words: string[]) => words.map(shellWord).join(" ");

/** A report for a coding agent, with commands that work from this process's working directory. */
export async function agentTextOf(report: Report, out: OutputFolder, target: Target): Promise<string> {
  const dir = nearPath(target.dir);
  const pathOf = (path: string) => nearPath(join(out.dir, path));
  const elsewhere = report.findings.length > 0 ? await commitFlags(report, target) : [];
  const rest = [
    ...(dir === "." ? [] : [dir]),
    ...elsewhere,
    ...(target.allowDownload ?? []).flatMap((host) => ["--allow-download", host]),
    ...(target.isolation ? [] : ["--no-isolation"]),
  ];
  return renderAgentText(report, {
    commands: {
      replay: (file) => shellLine(["trialrun", "replay", pathOf(file), ...rest, "--agent"]),
      apply: (patch) =>
        shellLine(dir === "." ? ["git", "apply", pathOf(patch)] : ["git", "-C", dir, "apply", resolve(out.dir, patch)]),
    },
    patches: await readPatches(report, out.read),
    reportPath: out.isUsed ? shellWord(pathOf(reportFiles.json)) : undefined,
    aboutReplays:
      elsewhere.length > 0
        ? `The commit that was tried is not checked out here. To mend it, check it out, and leave ${elsewhere[0]} and its value out of the replay commands, which then try your working tree.`
        : undefined,
  });
}

/**
 * An agent mends the working tree, so that is what a replay should try. But a tree at another commit may never have
 * had the failure, and would call it gone.
 */
async function commitFlags({ head: tried }: Report, { dir, head, pr }: Target): Promise<string[]> {
  const flags = pr ? ["--pr", spellPullName(pr)] : head === undefined ? [] : ["--head", head];
  return flags.length === 0 || (await gitOrNothing(["rev-parse", "HEAD"], { cwd: dir })) === tried.sha ? [] : flags;
}
