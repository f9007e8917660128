import type { Impacted, Report } from "../../crds/report.ts";
import { plural, truncate } from "../../lib/text.ts";
import { impactTally, telemetryWords, trafficWords, viaWords } from "../review-words.ts";
import { isEntryPoint, shownImpact } from "../select.ts";
import { locationWords } from "../words.ts";
import { bounded, type Content, type Html, html, remark } from "./markup.ts";
import { badge, chips, plainList, section } from "./parts.ts";

export function impactSection(report: Report): Content {
  const impact = shownImpact(report);
  if (!impact) return undefined;
  const { entries, skipped } = impact;
  const list = (some: Impacted[]) => bounded(some, { room: 60_000 }, row, plainList);
  const entryPoints = list(entries.filter(isEntryPoint));
  const functions = entries.filter((entry) => !isEntryPoint(entry));
  const skips = bounded(
    skipped,
    { room: 30_000 },
    ({ path, reason }) => html`<li><code>${path}</code><span class="muted">${reason}</span></li>`,
    plainList,
  );
  const fold = (title: string, body: Content) =>
    body && html`<details class="fold"><summary>${title}</summary>${body}</details>`;
  return section("impact", "What leads to the change", [
    remark(`From the code graph: ${impactTally(impact)}. It does not say what ran.`),
    html`<div class="card">${entryPoints ? [entryPoints, fold(plural(functions.length, "function"), list(functions))] : list(functions)}
${fold(`${plural(skipped.length, "file")} not in the graph`, skips)}</div>`,
  ]);
}

function row(entry: Impacted): Html {
  const { kind, name, service, via, traffic } = entry;
  const way = via.length > 0 ? html`via <code>${truncate(viaWords(entry), 1000)}</code>` : "changed";
  return html`<li class="impacted"><div><code class="location">${name}</code> ${badge("plain", kind)} ${service && badge("plain", service)}
${remark(html`${locationWords(entry)} · ${way}`)}</div>${traffic && badge(traffic.failures > 0 ? "warn" : "plain", trafficWords(entry))}</li>`;
}

export const telemetryAccount = ({ telemetry }: Report): Content =>
  telemetry && html`<div>${remark(telemetryWords(telemetry))}${chips(telemetry.sources)}</div>`;
