import type { Report } from "../../crds/report.ts";
import { type Reason, RunError } from "../../crds/verdict.ts";
import type { OutputFolder } from "../output-folder.ts";
import { tryChange } from "../run.ts";
import type { Standing } from "./ledger.ts";
import type { Session } from "./session.ts";

/** A local run that ends for one of these reasons may still work in a cluster. */
const wantsCluster: Reason[] = ["NeedsCluster", "MissingTool", "PresetFailed", "NeitherSideStarts", "DownloadRefused"];

export interface LocalRun {
  report: Report;
  out: OutputFolder;
}

/** Nothing when only the cluster can tell. */
export async function runHere(session: Session, number: number): Promise<LocalRun | undefined> {
  const { dir, base, folder, ledger, pull, signal } = session;
  const { config, seed, telemetry, description, maxSides, memory, isolation, allowDownload } = session.options;
  const run = await tryChange(dir, {
    ...{ config, seed, telemetry, description, maxSides, memory, isolation, allowDownload, base, signal },
    out: await folder.part("run", number),
    // The first run takes what memory has of this branch.
    earlier: number === 0 ? undefined : ledger.reproductions,
  });
  const { verdict, reason, summary } = run.report;
  if (pull && wantsCluster.includes(reason)) return void session.say(`Only the cluster can tell. ${summary}`);
  if (verdict === "Error") throw new RunError(reason, summary);
  return run;
}

/** Reasons to refuse a round that show only in the run after it: findings that it dismissed. */
export function evasionsIn({ report }: LocalRun, { ledger }: Session): string[] {
  return ledger
    .dismissedIn(report)
    .map(
      ({ id, title }) =>
        `It dismisses the finding ${id} (${title}), and does not mend it. The dismissal is still in Trialrun's memory.`,
    );
}

/** A commit that is known to be broken is not pushed. */
export const isKnownBroken = ({ report, unresolved }: Standing): boolean =>
  report.verdict === "Failed" || unresolved.length > 0;
