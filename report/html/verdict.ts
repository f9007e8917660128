import type { Commit, Report } from "../../crds/report.ts";
import type { Verdict } from "../../crds/verdict.ts";
import { formatDuration } from "../../lib/duration.ts";
import { isReview, triedAnything } from "../select.ts";
import { isolationWords, shortSha, verdictRider } from "../words.ts";
import { lineCount } from "./diff.ts";
import { type Content, type Html, html, remark } from "./markup.ts";
import { mark, type Tone } from "./parts.ts";

export const verdictTones: Record<Verdict, Tone> = {
  Passed: "good",
  Skipped: "plain",
  Failed: "bad",
  Inconclusive: "warn",
  Error: "warn",
};

const meanings: Partial<Record<Verdict, string>> = {
  Skipped: "There was nothing to try, so the check passes.",
  Inconclusive: "The run could not tell whether the change is sound, so the check does not pass.",
  Error: "The run could not be completed. This says nothing about the change.",
};

const reviewMeanings: Partial<Record<Verdict, string>> = {
  Inconclusive: "The review could not tell whether the app is sound.",
  Error: "The review could not be completed. This says nothing about the app.",
};

export function verdictBanner(report: Report): Html {
  const { verdict, timings } = report;
  const [summary, ...details] = report.summary.split("\n");
  const fact = (name: string, value: Content) => value && html`<div><dt>${name}</dt><dd>${value}</dd></div>`;
  const isolation = isolationWords(report);
  const meaning = (isReview(report) ? reviewMeanings : meanings)[verdict];
  const rider = verdictRider(report);
  const facts = [
    fact("Head", commit(report.head)),
    fact("Merge base", commit(report.base)),
    verdict === "Error" ? fact("Reason", html`<code>${report.reason}</code>`) : fact("Score", `${report.score}/5`),
    fact("Took", timings.total !== undefined && formatDuration(timings.total)),
    fact("Sandbox", report.isolation?.isolated === false ? html`<b class="warn">${isolation}</b>` : isolation),
  ];
  return html`<header class="verdict ${verdictTones[verdict]}"><div class="column">
<p class="brand">Trialrun${isReview(report) && ": a review of the whole repository"}</p>
<h1>${mark(verdictTones[verdict])} ${verdict}${rider && html`<a class="rider warn" href="#findings">${rider.replace(/^, /, " ")}</a>`}</h1>
<p class="summary">${summary}</p>
${details.length > 0 && html`<pre>${details.join("\n")}</pre>`}
${meaning && remark(meaning)}
<dl class="facts">${facts}</dl>
</div></header>`;
}

const commit = ({ sha, label }: Commit): Content =>
  (sha || label) && html`${sha && html`<code title="${sha}">${shortSha(sha)}</code>`} <bdi>${label}</bdi>`;

/** A figure for each section, which links to it. */
export function overview(report: Report): Content {
  if (!triedAnything(report)) return undefined;
  const { findings, differences, ran, notReached, reach } = report;
  const blocking = findings.filter((finding) => finding.blocking).length;
  const others = findings.length - blocking;
  const findingsLabel =
    others > 0 ? `blocking, ${others} not blocking` : `blocking finding${blocking === 1 ? "" : "s"}`;
  const passed = ran.workflows.filter(({ head }) => head === "passed").length;
  const tile = (target: string | false, figure: string | number, label: string) => {
    const content = html`<b>${figure}</b> <span>${label}</span>`;
    return html`<li>${target ? html`<a href="#${target}">${content}</a>` : html`<div>${content}</div>`}</li>`;
  };
  return html`<nav aria-label="Sections"><ul class="overview">${[
    tile(findings.length > 0 && "findings", blocking, findingsLabel),
    !isReview(report) &&
      tile(
        differences.length > 0 && "differences",
        differences.length,
        differences.length === 1 ? "difference" : "differences",
      ),
    ran.workflows.length > 0
      ? tile("workflows", `${passed}/${ran.workflows.length}`, "workflows passed")
      : tile(false, 0, "workflows ran"),
    !isReview(report) && tile("change", ...reachFigure(reach)),
    tile("not-reached", notReached.length, "not reached"),
  ]}</ul></nav>`;
}

function reachFigure({ method, files }: Report["reach"]): [figure: string, label: string] {
  if (method !== "measured") return ["–", "reach not measured"];
  const measured = files.filter((file) => file.method === "measured");
  const ran = lineCount(measured.flatMap((file) => file.ran));
  const total = ran + lineCount(measured.flatMap((file) => file.missed));
  return total > 0 ? [`${ran}/${total}`, "changed lines ran"] : ["0", "changed lines to measure"];
}
