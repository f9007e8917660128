import type { Diagnosis, Finding, Investigation, Report, SideRole } from "../../crds/report.ts";
import { truncate } from "../../lib/text.ts";
import { byModelWords } from "../review-words.ts";
import { investigationOf, needsJudging, weightiestFirst } from "../select.ts";
import {
  attributionWords,
  locationMethodWords,
  locationWords,
  logEnd,
  replayCommand,
  shrinkingWords,
  stepWords,
} from "../words.ts";
import { staging } from "./agents.ts";
import { excerpt } from "./diff.ts";
import { fixPanel } from "./fix.ts";
import { bounded, type Content, type Html, html, remark } from "./markup.ts";
import { memoryPanels } from "./memory.ts";
import {
  badge,
  block,
  downloads,
  plainList,
  screenshots,
  section,
  sideNames,
  sidesIn,
  spaced,
  type Tone,
} from "./parts.ts";
import type { Recordings } from "./recordings.ts";
import { timeline } from "./timeline.ts";

const maxReplayMarks = 12;

export function findingsSection(report: Report, recordings: Recordings): Content {
  const cards = bounded(weightiestFirst(report.findings), { room: 1_500_000 }, (finding) =>
    card(finding, investigationOf(finding, report), recordings),
  );
  return cards && section("findings", "Findings", cards);
}

function toneOf({ blocking, attribution, dismissed }: Finding): Tone {
  if (blocking) return "bad";
  if (dismissed) return "plain";
  return attribution === "fixed" ? "good" : "warn";
}

function card(finding: Finding, investigation: Investigation | undefined, recordings: Recordings): Html {
  const { id, workflow, location, caveat, log, evidence, fix, byModel, alsoSeen = [] } = finding;
  const tone = toneOf(finding);
  // A fixed failure's line is in base's file, and the diff is numbered by head's.
  const code = location && finding.attribution !== "fixed" && excerpt(location, recordings);
  const place =
    location &&
    html`<p><code class="location">${locationWords(location)}</code> <span class="muted">${locationMethodWords[location.method]}</span></p>`;
  return html`<article class="card finding ${tone}" id="finding-${id}">
<header>
<p class="badges">${badge(tone, attributionWords(finding))}${badge("plain", finding.blocking ? "blocking" : "not blocking")}${badge("plain", spaced(finding.kind))}${byModel && badge("plain", byModelWords.toLowerCase())}<a class="id" href="#finding-${id}">${id}</a></p>
<h3>${finding.title}</h3>
${workflow && !finding.title.includes(workflow) && remark(html`In the workflow <bdi>“${workflow}”</bdi>`)}
</header>
${memoryPanels(finding)}
<div class="pair">
<div class="panel plain"><h4>Expected</h4><p class="output">${finding.expected}</p></div>
<div class="panel ${tone}"><h4>Actual</h4><p class="output">${finding.actual}</p></div>
</div>
${caveat && html`<p class="panel warn">${needsJudging(finding) && html`<b>Why it does not block:</b> `}${caveat}</p>`}
${finding.diagnosis && diagnosis(finding.diagnosis)}
<div class="pair">${steps(finding)}<div class="stack">
${investigation && staging(investigation)}
${block("Replays from fresh data", html`<dl class="replays">${sidesIn(evidence).map((side) => replays(side, finding))}</dl>`)}
${block(
  "Also seen in",
  bounded(alsoSeen, { room: 5000 }, (where) => html`<li>${truncate(where, 300)}</li>`, plainList),
)}
</div></div>
${block("Where", place && [place, code])}
${screenshots(evidence)}
${fix && fixPanel(fix, recordings)}
${block("What the app printed", log && html`<pre>${logEnd(log, 3500)}</pre>`)}
${block("Timeline", timeline(evidence, recordings))}
${block("Repeat it", repetition(finding))}
</article>`;
}

function diagnosis({ cause, text, snippet }: Diagnosis): Html {
  return html`<div class="panel note"><h4>Likely cause: ${spaced(cause)}</h4><p>${text}</p>
${snippet && html`<p>For <code>trialrun.yaml</code>:</p><pre class="copy">${snippet}</pre>`}</div>`;
}

function steps(finding: Finding): Content {
  const last = finding.steps.length - 1;
  const shrinking = shrinkingWords(finding);
  const list = bounded(
    finding.steps,
    { room: 20_000, isVital: (_, index) => index === last },
    (step, index) =>
      html`<li value="${index + 1}">${truncate(stepWords(step), 500)} ${index === last && badge(toneOf(finding), "fails here")}</li>`,
    (items) => html`<ol class="steps">${items}</ol>`,
  );
  return block(shrinking ? `Steps (${shrinking})` : "Steps", list);
}

function replays(side: SideRole, finding: Finding): Html {
  const { failed, total } = finding.replays[side];
  const marks = Array.from({ length: total <= maxReplayMarks ? total : 0 }, (_, index) =>
    index < failed ? html`<span class="bad">✕</span>` : html`<span class="good">✓</span>`,
  );
  const words = total === 0 ? "not replayed" : `${failed} of ${total} failed`;
  return html`<dt>${sideNames[side]}</dt><dd>${marks.length > 0 && html`<span class="tally" aria-hidden="true">${marks}</span>`}${words}</dd>`;
}

function repetition({ reproduction, curl, playwrightTest, evidence }: Finding): Html {
  const files = [
    { label: "Reproduction", path: reproduction },
    ...(playwrightTest ? [{ label: "Playwright test", path: playwrightTest }] : []),
  ];
  return html`<pre class="copy">${replayCommand(reproduction)}</pre>
${remark("Run it in your checkout, with the path to your copy of the reproduction. It exits 1 while the failure stands and 0 once it is gone.")}
${curl && html`<pre class="copy">${curl}</pre>`}
${downloads(evidence, files)}`;
}
