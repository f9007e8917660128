import type { FindingSummary, PullRequestRun, RunPhase, RunStatus } from "../../crds/pull-request-run.ts";
import { counted } from "../../lib/text.ts";
import { type Content, type Html, html, remark } from "../../report/html/markup.ts";
import { badge, block, mark, section, spaced } from "../../report/html/parts.ts";
import { pageFile } from "../../report/select.ts";
import { shortSha } from "../../report/words.ts";
import { keyOf } from "../kube/runs.ts";
import { shareablePreviewUrl } from "../preview/address.ts";
import { attemptIdOf } from "../run/attempt-id.ts";
import { evidenceUrl, type Signing } from "../server/links.ts";
import type { Page } from "./frame.ts";
import { liveScript } from "./live-script.ts";
import type { LogTail } from "./log-tail.ts";
import { moment, runName, stateOf, took } from "./parts.ts";

const phases: RunPhase[] = ["Pending", "Provisioning", "Running", "Finished"];

export function headlineOf({ spec, status }: PullRequestRun): string {
  const { word, place } = stateOf(status);
  return `${place ?? word}: ${runName(spec)}`;
}

export function runPage(deps: Signing, run: PullRequestRun, log: LogTail): Page {
  const body = html`<div id="trouble" class="panel warn" role="alert"></div><p id="spoken" class="spoken" role="status"></p>
<div id="state" data-version="${run.metadata.resourceVersion}">${runState(deps, run)}</div>
<div class="column"><noscript>${remark("Reload this page to see what is new.")}</noscript>${section(
    "output",
    "Log",
    html`<div id="log" role="log" aria-live="off" aria-labelledby="output-title" tabindex="0" data-attempt="${log.attempt}" data-offset="${log.offset}">${log.lines}</div>`,
  )}</div>`;
  return { title: headlineOf(run), body, script: liveScript };
}

/** Fields are picked one by one: status also holds URLs that open more than this page may. */
export function runState(deps: Signing, run: PullRequestRun): Html {
  const { status } = run;
  const { word, tone, place } = stateOf(status);
  const [summary, ...details] = (status.message ?? "Waiting for the operator to take it up.").split("\n");
  const report = status.verdict && new URL(evidenceUrl(deps, attemptIdOf(run), pageFile)).pathname;
  const preview = shareablePreviewUrl(deps.settings, status);
  const links = [
    report && html`<a class="button primary" id="report-link" href="${report}">See the report</a>`,
    preview && html`<a class="button" id="preview-link" href="${preview}" rel="noreferrer">Open the preview</a>`,
  ];
  return html`<div class="verdict ${tone}"><div class="column">
<p class="subject">${runName(run.spec)}</p>
<h1>${status.verdict && tone !== "note" && mark(tone)} ${word}${place && html` <span class="rider">${place}</span>`}</h1>
<p class="summary">${summary}</p>
${details.length > 0 && html`<pre>${details.join("\n")}</pre>`}
${!status.verdict && stages(status.phase ?? "Pending")}
<dl class="facts">${facts(run)}</dl>
${links.some(Boolean) && html`<p class="actions">${links}</p>`}
${status.previewUrl && !preview && remark("Its preview is private. Open it by the run's status.previewUrl.")}
</div></div>
<div class="column">${findings(status, report)}</div>`;
}

function stages(current: RunPhase): Html {
  const stage = (phase: RunPhase, index: number) =>
    html`<li class="${index <= phases.indexOf(current) && "reached"}"${phase === current && html` aria-current="step"`}>${phase}</li>`;
  return html`<ol class="stages" aria-label="Phases">${phases.map(stage)}</ol>`;
}

function facts(run: PullRequestRun): Content {
  const { headSha, headRef, mergeBaseSha, baseRef, verdict, reason, score, attempt = 0, startTime } = run.status;
  const fact = (name: string, value: Content) => value && html`<div><dt>${name}</dt><dd>${value}</dd></div>`;
  const commit = (sha?: string, label?: string) => sha && html`<code>${shortSha(sha)}</code> <bdi>${label}</bdi>`;
  return [
    fact("Head", commit(headSha, headRef)),
    fact("Merge base", commit(mergeBaseSha, baseRef)),
    verdict === "Error"
      ? fact("Reason", html`<code>${reason}</code>`)
      : fact("Score", score !== undefined && `${score}/5`),
    fact(run.status.queuePosition ? "Waiting since" : "Started", moment(startTime)),
    fact("Took", took(run.status)),
    fact("Attempt", attempt > 1 && attempt),
    fact("Resource", html`<code>${keyOf(run)}</code>`),
  ];
}

function findings({ findings = [], findingCounts, dismissed = [] }: RunStatus, report: string | undefined): Content {
  if (findings.length === 0) return undefined;
  const { blocking: _, ...byAttribution } = findingCounts ?? {};
  const more = Object.values<number>(byAttribution).reduce((sum, count) => sum + count, 0) - findings.length;
  const isDismissed = (finding: FindingSummary) => dismissed.some(({ id }) => id === finding.id);
  const cards = findings.map((finding) => card(finding, isDismissed(finding), report));
  return section("findings", "Findings", [
    cards,
    more > 0 && remark(`The report has ${counted(more, "more finding")}.`),
  ]);
}

function card(finding: FindingSummary, isDismissed: boolean, report: string | undefined): Html {
  const { id, kind, attribution, blocking, title, steps, expected, actual } = finding;
  const tone = isDismissed ? "plain" : blocking ? "bad" : attribution === "fixed" ? "good" : "warn";
  const standing = isDismissed ? "dismissed" : blocking ? "blocking" : "not blocking";
  return html`<article class="card finding ${tone}"><header>
<p class="badges">${badge(tone, standing)}${badge("plain", attribution)}${badge("plain", spaced(kind))}<a class="id" href="${report}#finding-${id}" aria-label="Finding ${id} in the report">${id}</a></p>
<h3>${title}</h3></header>
<div class="pair">${block("Steps", steps.length > 0 && html`<ol class="steps">${steps.map((step) => html`<li>${step}</li>`)}</ol>`)}
<div class="stack">${block("Expected", expected)}${block("Actual", actual)}</div></div></article>`;
}
