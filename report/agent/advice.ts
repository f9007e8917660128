import type { Report } from "../../crds/report.ts";
import type { Reason, Verdict } from "../../crds/verdict.ts";
import { needsJudging } from "../select.ts";

const byVerdict: Record<Verdict, string> = {
  Passed: "Nothing to mend.",
  Skipped: "Nothing was tried, and nothing needs mending.",
  Failed:
    "Mend the cause of each blocking finding, run its replay command (exit 0 gone, 1 still fails, 2 blocked), and then run Trialrun again. Deleting or weakening a workflow, a test or the failing route is no fix.",
  Inconclusive: "This is no pass. Clear what the summary names, and run Trialrun again.",
  Error:
    "Nothing was judged, so do not change the app for it. Correct the command, the config or the machine as the summary says, and run Trialrun again.",
};

const byReason: Partial<Record<Reason, string>> = {
  NothingChanged: "Nothing was tried. If there is a change, name the branch that it would merge into with --base.",
  HeadConfigInvalid: "Mend trialrun.yaml where the summary says, and run Trialrun again.",
  NeitherSideStarts:
    "This is no pass. Say in trialrun.yaml how the app is built and started (trialrun init writes what was detected), and run Trialrun again.",
  NothingExercised:
    "This is no pass. Give trialrun.yaml a start command or a workflow (trialrun init writes what was detected), and run Trialrun again.",
  NoChangedCodeRan:
    "This is no pass. Add a workflow to trialrun.yaml, or a test, that reaches the changed code, and run Trialrun again.",
  DownloadRefused: "This is no pass. Ask the user whether the host is sound. If so, pass --allow-download with it.",
  Unresolved: "This is no pass. Replay the findings, mend what fails or is in the way, and run Trialrun again.",
  ConfigSuggested: "This is no pass. Read the suggested config, save it as trialrun.yaml, and run Trialrun again.",
  IsolationRequired: "Nothing ran. Ask the user to install bubblewrap. Only they can choose to run without isolation.",
  Interrupted: "Nothing was judged. Run Trialrun again.",
  InternalError: "The fault is Trialrun's, so do not change the app for it. Run it once more, and then tell the user.",
};

/** What a coding agent should do with a report. It holds no text from the branch. */
export function adviceFor({ verdict, reason, findings, score }: Report): string {
  if (verdict === "Passed" && findings.some(needsJudging))
    return "Nothing blocks. Judge each finding that is marked introduced or confirmed, and mend it unless it is meant.";
  if (verdict === "Passed" && score < 5)
    return "Nothing blocks. The score is below 5 for something above: a workflow that did not pass, a flaky finding, or a side that did not start.";
  return byReason[reason] ?? byVerdict[verdict];
}
