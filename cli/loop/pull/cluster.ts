import { emptyReport, type Report } from "../../../crds/report.ts";
import { type Reason, RunError, type Verdict } from "../../../crds/verdict.ts";
import { parseDuration } from "../../../lib/duration.ts";
import { shortSha } from "../../../report/words.ts";
import { OutputFolder } from "../../output-folder.ts";
import type { Standing } from "../ledger.ts";
import type { Session } from "../session.ts";
import { awaitCheck, type Check, commentOn } from "./check.ts";
import { fetchReport } from "./evidence.ts";
import type { Pull } from "./pull.ts";

/** GitHub's check gives a verdict but no reason, so each verdict gets its most common one. */
const reasonOf: Record<Verdict, Reason> = {
  Passed: "NothingBroke",
  Skipped: "FilteredOut",
  Failed: "BlockingFindings",
  Inconclusive: "Unresolved",
  Error: "SandboxLost",
};
const byResult: Record<string, Verdict> = { success: "Passed", skipped: "Skipped", failure: "Failed" };
const titleParts = /^(?:\(([\w ]+)\) )?(?:(Passed|Skipped|Failed|Inconclusive|Error)[^:]*: )?(.*)$/s;

/** Waits for the verdict on a commit that is pushed. `here` is the run of it on this machine, if there was one. */
export async function askCluster(
  { options, folder, ledger, signal, say }: Session,
  { pull, sha, number, here }: { pull: Pull; sha: string; number: number; here?: Standing },
): Promise<Standing> {
  say(`Waiting for the cluster's verdict on ${shortSha(sha)} of pull request ${pull.number}.`);
  const check = await awaitCheck(pull, sha, parseDuration(options.prTimeout), signal);
  const out = new OutputFolder(await folder.part("cluster", number));
  const fetched = await fetchReport({ ...check, sha }, out, signal);
  const comment = fetched ? undefined : await commentOn(pull, sha, check).catch(() => undefined);
  const report = fetched ?? reportFrom(check, comment, sha, here?.report);
  if (report.verdict === "Error") throw new RunError(report.reason, `The cluster gave no verdict: ${report.summary}`);
  await out.putReport(report);
  const standing = await ledger.enter("cluster", report, out);
  return {
    ...standing,
    remarks: fetched ? undefined : (comment ?? check.summary),
    waiver: titleParts.exec(check.title)?.[1],
  };
}

/** The title's verdict comes first: an advisory check passes whatever was found. */
function reportFrom({ title, result = "" }: Check, comment: string | undefined, sha: string, here?: Report): Report {
  const [, , named, summary = ""] = titleParts.exec(title) ?? [];
  const verdict = (named as Verdict | undefined) ?? byResult[result] ?? "Error";
  const report = emptyReport(reasonOf[verdict], summary || `Its check ended as ${result}.`, { head: { sha } });
  const told = /score (\d)\/5[^\n]*$/.exec(comment ?? "")?.[1];
  const hasDoubts = /^[^:]*to check:/.test(title);
  const guessed = verdict !== "Passed" ? report.score : hasDoubts ? 4 : here?.verdict === "Passed" ? here.score : 5;
  return { ...report, score: told ? Number(told) : guessed };
}
