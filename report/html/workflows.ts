import type { Report, WorkflowRun } from "../../crds/report.ts";
import { plural } from "../../lib/text.ts";
import { isReview, sidesOf } from "../select.ts";
import { bounded, type Content, type Html, html, remark } from "./markup.ts";
import { badge, downloads, outcomeBadge, outcomeMark, screenshots, section } from "./parts.ts";
import type { Recordings } from "./recordings.ts";
import { timeline } from "./timeline.ts";

const originWords: Record<WorkflowRun["origin"], string> = {
  base: "declared on base",
  head: "declared by this change",
  explorer: "found by exploring",
};

/** Past this, workflows are listed without their timelines, so that a few long ones do not crowd out the others. */
const timelinesRoom = 800_000;

export function workflowsSection(report: Report, recordings: Recordings): Content {
  const { ran } = report;
  let roomLeft = timelinesRoom;
  const cards = bounded(ran.workflows, { room: 1_500_000, isVital: ({ head }) => head !== "passed" }, (workflow) => {
    const steps = timeline(workflow.evidence, roomLeft > 0 ? recordings : { timelines: new Map() });
    roomLeft -= steps?.length ?? 0;
    return card(workflow, steps, report);
  });
  return cards && section("workflows", "Workflows", cards);
}

function card(workflow: WorkflowRun, steps: Html | undefined, report: Report): Html {
  const { name, origin, waived, head, evidence } = workflow;
  return html`<article class="card">
<div class="workflow"><header><h3>${outcomeMark(head)} ${name}</h3>
${remark(`${plural(workflow.steps, "step")}, ${isReview(report) && origin === "head" ? "declared" : originWords[origin]}`)}
<p class="badges">${sidesOf(report)
    .toReversed()
    .map((side) => outcomeBadge(side, workflow[side]))}${waived && badge("warn", "expectations waived")}</p>
${downloads(evidence)}</header>${screenshots(evidence)}</div>
${steps && html`<details class="fold"><summary>Timeline</summary>${steps}</details>`}
</article>`;
}
