import { html as xml } from "hono/html";
import type { Finding, Report, WorkflowRun } from "../../crds/report.ts";
import { passes } from "../../crds/verdict.ts";
import { groupBy } from "../../lib/lists.ts";
import { oneLine, printable, truncate } from "../../lib/text.ts";
import { headline } from "../headline.ts";
import { memoryLines } from "../memory-words.ts";
import { applyCommand, byModelWords, checkedWords, fixStanding, settingsOf } from "../review-words.ts";
import { investigationOf, isReview, needsJudging } from "../select.ts";
import { blameWords, locationWords, logEnd, outcomesWords, replayCommand, replayWords, stepWords } from "../words.ts";
import { reviewDetails } from "./review.ts";

interface Case {
  group: string;
  name: string;
  /** Absent when it passed. */
  result?: { tag: "failure" | "error" | "skipped"; message: string };
  details: string;
}

/** A case for the verdict, each workflow and each finding outside one. No case fails unless the verdict does. */
export function renderJunit(report: Report): string {
  const findingsOf = findingsByWorkflow(report);
  const cases = [
    verdictCase(report),
    ...report.ran.workflows.map((workflow) => workflowCase(workflow, findingsOf.get(workflow) ?? [], report)),
    ...(findingsOf.get(undefined) ?? []).map((finding) => findingCase(finding, report)),
  ];
  const count = (tag: string) => cases.filter(({ result }) => result?.tag === tag).length;
  const seconds = (Math.max(0, report.timings.total ?? 0) / 1000).toFixed(3);
  const totals = xml`tests="${cases.length}" failures="${count("failure")}" errors="${count("error")}" skipped="${count("skipped")}" time="${seconds}"`;
  return `<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="trialrun" ${totals}>
  <testsuite name="trialrun" ${totals}>
${cases.map((each) => `    ${caseElement(each)}`).join("\n")}
  </testsuite>
</testsuites>
`;
}

function findingsByWorkflow({ findings, ran }: Report): Map<WorkflowRun | undefined, Finding[]> {
  // Base and head may each declare a workflow of one name. A finding belongs to the one that failed.
  const failedLast = ran.workflows.toSorted((a, b) => Number(a.head === "failed") - Number(b.head === "failed"));
  const named = new Map<string | undefined, WorkflowRun>(failedLast.map((workflow) => [workflow.name, workflow]));
  return groupBy(findings, ({ workflow }) => named.get(workflow));
}

function verdictCase(report: Report): Case {
  const tags = {
    Passed: undefined,
    Skipped: "skipped",
    Failed: "failure",
    Inconclusive: "error",
    Error: "error",
  } as const;
  const tag = tags[report.verdict];
  return {
    group: "trialrun",
    name: "verdict",
    result: tag && { tag, message: headline(report) },
    details: [report.summary, report.reach.summary, ...reviewDetails(report)].join("\n"),
  };
}

function workflowCase(run: WorkflowRun, findings: Finding[], report: Report): Case {
  const { name, origin, waived, head, base } = run;
  const outcomes = `${outcomesWords(run, report).join(", ")}${waived ? ", expectations waived" : ""}`;
  const blocking = findings.find((finding) => finding.blocking);
  // A root cause is filed under one workflow, although it may break several.
  const brokeByAnother =
    findings.length === 0 && head === "failed" && (base === "passed" || isReview(report)) && !waived;
  const details = findings.map((finding) => findingDetails(finding, report)).join("\n\n");
  const passed = { group: `trialrun.workflows.${origin}`, name, details };
  if (!passes(report.verdict) && (blocking || brokeByAnother))
    return { ...passed, result: { tag: "failure", message: blocking?.title ?? outcomes } };
  const toJudge = findings.find(needsJudging);
  if (toJudge) return { ...passed, result: { tag: "skipped", message: `${blameWords(toJudge)}: ${toJudge.title}` } };
  return head === "passed" ? passed : { ...passed, result: { tag: "skipped", message: outcomes } };
}

function findingCase(finding: Finding, report: Report): Case {
  const passed = { group: "trialrun.findings", name: finding.title, details: findingDetails(finding, report) };
  if (finding.attribution === "fixed") return passed;
  const tag = !passes(report.verdict) && finding.blocking ? "failure" : "skipped";
  return { ...passed, result: { tag, message: `${blameWords(finding)}: ${finding.actual}` } };
}

function findingDetails(finding: Finding, report: Report): string {
  const { location, diagnosis, curl, log, fix } = finding;
  const investigation = investigationOf(finding, report);
  return [
    finding.title,
    `${blameWords(finding)}: ${replayWords(finding)}`,
    ...memoryLines(finding),
    finding.caveat,
    finding.byModel && `${byModelWords}.`,
    ...(investigation ? settingsOf(investigation) : []).map((setting) => `With: ${setting}`),
    ...(investigation?.mocked ?? []).map((host) => `With a model's mocks for: ${host}`),
    `Expected: ${finding.expected}`,
    `Actual: ${finding.actual}`,
    location && `At: ${locationWords(location)}`,
    diagnosis && `Likely cause: ${diagnosis.text}`,
    diagnosis?.snippet,
    `Repeat: ${replayCommand(finding.reproduction)}`,
    curl && `Or: ${curl}`,
    fix && `A patch passed ${checkedWords(fix)}. ${fixStanding}\nApply: ${applyCommand(fix.patch)}`,
    ...finding.steps.map((step, index) => `${index + 1}. ${stepWords(step)}`),
    log && `App output:\n${logEnd(log, 5000)}`,
  ]
    .filter(Boolean)
    .join("\n");
}

function caseElement({ group, name, result, details }: Case) {
  const text = legal(truncate(details, 20_000));
  const content = result
    ? xml`<${result.tag} message="${attribute(result.message)}">${text}</${result.tag}>`
    : text && xml`<system-out>${text}</system-out>`;
  return xml`<testcase classname="${group}" name="${attribute(name)}">${content}</testcase>`;
}

const attribute = (text: string) => legal(oneLine(truncate(text, 500)));

/** XML cannot hold these characters even escaped. Jenkins and GitLab would publish a file named by [[ATTACHMENT|…]]. */
const legal = (text: string) =>
  printable(text)
    .replace(/[\p{Cs}\uFFFE\uFFFF]/gu, "\uFFFD")
    .replaceAll("[[ATTACHMENT", "[ [ATTACHMENT");
