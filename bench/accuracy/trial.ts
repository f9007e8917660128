import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { emptyReport, type Report, reportSchema } from "../../crds/report.ts";
import type { Change } from "./corpus.ts";
import { createRepository } from "./repository.ts";
import { lacksModel, type Result } from "./result.ts";

const cli = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));
const stuckAfterMs = 20 * 60_000;
const stuckWithModelAfterMs = 40 * 60_000;

export interface Setting {
  outDir: string;
  model?: string;
  cancelSignal: AbortSignal;
}

/** Runs Trialrun on a change, unless `outDir` already holds its verdict. A run that ended in an error is repeated. */
export async function tryChange(change: Change, { outDir, model, cancelSignal }: Setting): Promise<Result> {
  const reportDir = join(outDir, model ? `with-${encodeURIComponent(model)}` : "", change.app, change.name);
  const kept = parseReport(await readFile(join(reportDir, "report.json"), "utf8").catch(() => ""));
  if (kept && kept.verdict !== "Error" && !lacksModel(kept)) return { change, report: kept };

  const repository = await mkdtemp(join(tmpdir(), "trialrun-corpus-"));
  try {
    await createRepository(change, repository);
    const { stdout, stderr } = await execa(
      process.execPath,
      [cli, "run", "--base", "main", "--json", "--no-memory", "--out", reportDir],
      {
        cwd: repository,
        // A model that the shell happens to name must neither be paid for nor enter the figures.
        env: { TRIALRUN_MODEL: model ?? "" },
        reject: false,
        cancelSignal,
        timeout: model ? stuckWithModelAfterMs : stuckAfterMs,
        forceKillAfterDelay: 30_000,
      },
    );
    const report = parseReport(stdout) ?? emptyReport("InternalError", `It printed no report: ${stderr.slice(-300)}`);
    return { change, report };
  } finally {
    await rm(repository, { recursive: true, force: true });
  }
}

function parseReport(text: string): Report | undefined {
  try {
    return reportSchema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}
