import type { Report, WorkflowRun } from "../../crds/report.ts";
import { paragraphs, plural } from "../../lib/text.ts";
import { isReview, notesOn, sidesOf } from "../select.ts";
import { outcomeWords } from "../words.ts";
import { telemetryLine } from "./impact.ts";
import { code, folded, prose, rows, series } from "./markup.ts";
import { noteRow } from "./notes.ts";

export function whatRan(report: Report): string | undefined {
  const { ran, notReached } = report;
  const notes = rows(notesOn(report, undefined), { room: 2500 }, noteRow);
  const outcomes = (run: WorkflowRun) =>
    sidesOf(report)
      .map((side) => outcomeWords[run[side]])
      .join(" | ");
  const row = (run: WorkflowRun) =>
    `| ${prose(run.name, 80)}${run.waived ? " (expectations waived)" : ""} | ${outcomes(run)} |`;
  const heading = isReview(report) ? "| Workflow | Result |\n|---|---|" : "| Workflow | Head | Base |\n|---|---|---|";
  const hosts = (label: string, list: Report["ran"]["mocks"]) =>
    list.length > 0 &&
    `${label}: ${series(list, 600, ({ host, calls }) => `${code(host, 80)} (${plural(calls, "call")})`)}`;
  const workflows = rows(ran.workflows, { room: 3000, isVital: ({ head }) => head !== "passed" }, row);
  const gaps = rows(
    notReached,
    { room: 3000 },
    ({ subject, detail }) => `- ${code(subject, 80)}: ${prose(detail, 150)}`,
  );
  const body = paragraphs([
    workflows && `${heading}\n${workflows}`,
    hosts("Mocked", ran.mocks),
    hosts("Downloaded from", ran.downloads),
    telemetryLine(report),
    gaps && `Not reached:\n\n${gaps}`,
    notes && `Notes:\n\n${notes}`,
  ]);
  const missed = notReached.length > 0 ? `, ${notReached.length} not reached` : "";
  return body ? folded(`What ran: ${plural(ran.workflows.length, "workflow")}${missed}`, body) : undefined;
}
