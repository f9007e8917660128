import type { Difference, Finding, Report, SideRole, WorkflowRun } from "../../../crds/report.ts";
import { type Reason, reasons } from "../../../crds/verdict.ts";
import { oneLine, plural, shorten } from "../../../lib/text.ts";
import { isExcused } from "../../memory/dismissals.ts";
import type { StageFailure } from "../../side/service.ts";
import { suiteNames } from "../../suites/suite.ts";

export interface Facts {
  findings: Finding[];
  differences: Difference[];
  workflows: WorkflowRun[];
  /** Sides that did not come up. */
  down: Partial<Record<SideRole, StageFailure>>;
  /** A host that head could not download from, and so did not build. */
  refusedDownload?: string;
  /** Why workflows left the verdict open. */
  unresolved: string[];
  /** Measured, not guessed. */
  noChangedCodeRan: boolean;
  /** Of a whole repository, so there is no change and no base to speak of. */
  isReview?: boolean;
  /** For a run that started nothing: what detection tried, and which key to set. */
  advice?: string;
}

type Ruling = [Reason, string];
type Rule = (facts: Facts) => Ruling | undefined;

const blockingFindings: Rule = ({ findings }) => {
  const [first, ...others] = findings.filter(({ blocking }) => blocking);
  if (!first) return undefined;
  const more = others.length > 0 ? `, and ${plural(others.length, "more finding")}` : "";
  return ["BlockingFindings", `${first.title}${more}.`];
};

const downloadRefused: Rule = ({ down: { head }, refusedDownload: host, isReview }) =>
  head && host
    ? [
        "DownloadRefused",
        `The ${head.service} service does not ${head.stage}, after a download from ${host} was refused. If it is sound, list it under downloads: ${isReview ? "in trialrun.yaml" : "on the base branch"}.`,
      ]
    : undefined;

const neitherStarts: Rule = ({ down: { head, base }, advice = "", isReview }) =>
  head &&
  base && [
    "NeitherSideStarts",
    `${isReview ? "The app does not start:" : "Neither side starts. On head,"} "${shorten(head.command, 200)}" ${head.what}. ${advice}`,
  ];

const unresolvedFailure: Rule = ({ findings, unresolved, down, isReview }) => {
  const open = findings.find(isOpen);
  if (open && isReview) return ["Unresolved", `A failure could not be confirmed, or ruled out: ${open.title}.`];
  if (open) return ["Unresolved", `A failure on head could not be pinned on the change, or ruled out: ${open.title}.`];
  if (down.head) return ["Unresolved", `Head does not start reliably: "${down.head.command}" ${down.head.what}.`];
  return unresolved[0] === undefined ? undefined : ["Unresolved", `Not everything was tried: ${unresolved[0]}.`];
};

/** A failure that replays never showed again, or that base shows too, is closed. */
function isOpen({ attribution, replays: { head, base } }: Finding): boolean {
  if (attribution === "unattributed") return true;
  return attribution === "flaky" && (head.total === 0 || (head.failed > 0 && base.failed === 0));
}

/** A linter runs none of the app. */
const nothingExercised: Rule = ({ workflows, advice }) =>
  workflows.some(({ name, head }) => (head === "passed" || head === "failed") && !name.startsWith(suiteNames.lint))
    ? undefined
    : [
        "NothingExercised",
        `Nothing could be tried. ${advice || "Give services.web.start, or a workflow with a run: step, in trialrun.yaml."}`,
      ];

const changeNotReached: Rule = ({ noChangedCodeRan }) =>
  noChangedCodeRan
    ? ["NoChangedCodeRan", "Nothing broke, but none of the changed code ran. Add a workflow that reaches it."]
    : undefined;

const passed = ({ workflows, findings, differences, isReview }: Facts): Ruling => {
  const count = (attribution: string) => findings.filter((finding) => finding.attribution === attribution).length;
  const prominent = differences.filter((difference) => difference.prominent).length;
  const steps = workflows.reduce((sum, workflow) => sum + workflow.steps, 0);
  const isExplored = workflows.every(({ origin }) => origin === "explorer");
  const doubtful = findings.find(({ attribution }) => attribution === "introduced");
  const remarks = [
    prominent > 0 && `Check that ${plural(prominent, "change")} in behaviour ${prominent === 1 ? "is" : "are"} meant.`,
    count("fixed") > 0 && `It fixes ${plural(count("fixed"), "failure")}.`,
    count("preexisting") > 0 && `Base has ${plural(count("preexisting"), "failure")} that head still has.`,
  ];
  const opening = doubtful
    ? `Nothing blocks, but check ${plural(count("introduced"), "failure")} that ${doubtful.remembered ? "memory" : "a model"} found${isReview ? "" : " on head alone"}: ${doubtful.title}.`
    : `Nothing ${isReview ? "failed" : "broke"} in ${isExplored ? plural(steps, "step") : plural(workflows.length, "workflow")}.`;
  return ["NothingBroke", [opening, ...remarks].filter(Boolean).join(" ")];
};

const rules = [blockingFindings, downloadRefused, neitherStarts, unresolvedFailure, nothingExercised, changeNotReached];

export function judge(all: Facts): Pick<Report, "verdict" | "reason" | "summary" | "score"> {
  const excused = all.findings.filter(isExcused).length;
  const facts = { ...all, findings: all.findings.filter((finding) => !isExcused(finding)) };
  const [reason, sentence] = rules.map((rule) => rule(facts)).find(Boolean) ?? passed(facts);
  const waived = facts.workflows.filter(({ waived, origin }) => waived && origin !== "explorer").length;
  const waiver =
    waived > 0 ? ` The change edits or removes ${plural(waived, "workflow")}, whose old expectations were waived.` : "";
  const dismissals = excused > 0 ? ` ${plural(excused, "dismissed finding")} did not count.` : "";
  return {
    verdict: reasons[reason],
    reason,
    summary: shorten(oneLine(sentence), 600) + waiver + dismissals,
    score: score(reason, facts, excused > 0),
  };
}

function score(reason: Reason, { findings, workflows, down }: Facts, hasExcused: boolean): number {
  if (down.head || reason === "NothingExercised") return 0;
  if (reason === "BlockingFindings") return Math.max(0, 3 - findings.filter(({ blocking }) => blocking).length);
  if (reason !== "NothingBroke") return 3;
  // Whatever else fails on head alone is a finding that still counts.
  const isExplained = ({ head, base }: WorkflowRun) => hasExcused && head !== "not-run" && base !== "failed";
  const isClean = workflows.every((run) => (run.head === "passed" || isExplained(run)) && !run.waived);
  const hasDoubts = findings.some(({ attribution }) => attribution === "flaky" || attribution === "introduced");
  return isClean && !down.base && !hasDoubts ? 5 : 4;
}
