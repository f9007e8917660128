import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { type Report, reportSchema } from "../../../crds/report.ts";
import { cliPath } from "../../cli.ts";
import { git } from "../../git.ts";
import type { App } from "./apps.ts";
import { peakMemoryOf } from "./peak-memory.ts";

export interface Cost {
  ms: number;
  mib: number;
}

/** Base on `main`, and head as the commit after it. */
async function commitApp(app: App, repository: string): Promise<void> {
  mkdirSync(repository, { recursive: true });
  await git(repository, "init", "--initial-branch=main");
  // With many files, git would tidy up in the background during the run.
  await git(repository, "config", "gc.auto", "0");
  for (const role of ["base", "head"] as const) {
    for (const [path, text] of Object.entries(app(role))) {
      mkdirSync(dirname(join(repository, path)), { recursive: true });
      writeFileSync(join(repository, path), text);
    }
    if (role === "head") await git(repository, "switch", "--create", "change");
    await git(repository, "add", "--all");
    await git(repository, "commit", "--quiet", "--message", role);
  }
}

/** One `trialrun run` with empty caches, up to its written reports. A run that fails or is cut short is no figure. */
export async function costOfRun(app: App, folder: string): Promise<Cost & { report: Report }> {
  const repository = join(folder, "repository");
  await commitApp(app, repository);
  const run = execa(
    process.execPath,
    [cliPath, "run", repository, "--base", "main", "--json", "--no-memory", "--out", join(folder, "out")],
    { env: { TRIALRUN_MODEL: "", XDG_CACHE_HOME: join(folder, "cache") }, reject: false },
  );
  const mib = await peakMemoryOf(run.pid ?? 0, run);
  const { stdout, stderr, exitCode, durationMs } = await run;
  if (exitCode !== 0) throw new Error(`trialrun run exited with ${exitCode}:\n${stderr.slice(-2000)}`);
  const report = reportSchema.parse(JSON.parse(stdout));
  const cut = report.notReached.find(({ kind }) => kind === "budget" || kind === "workflow");
  if (report.verdict !== "Passed" || cut)
    throw new Error(`The run did not do all its work: ${cut ? `${cut.subject}: ${cut.detail}` : report.reason}`);
  return { report, ms: durationMs, mib };
}
