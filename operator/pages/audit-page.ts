import { z } from "zod";
import { durationPattern, parseDuration } from "../../lib/duration.ts";
import { grouped, truncate } from "../../lib/text.ts";
import { type Html, html } from "../../report/html/markup.ts";
import { badge, spaced, type Tone } from "../../report/html/parts.ts";
import type { AuditEntry, StoredAuditEntry } from "../audit/entry.ts";
import type { Page } from "./frame.ts";
import { choice, listing, moment, shortName } from "./parts.ts";

const maxRows = 200;

const tones: Record<AuditEntry["action"], Tone> = {
  started: "plain",
  approved: "good",
  dismissed: "warn",
  viewed: "plain",
  changed: "warn",
  "signed-in": "good",
  refused: "bad",
  "model-call": "plain",
};

const periods = { "1h": "The last hour", "24h": "The last day", "168h": "The last week", "720h": "The last 30 days" };

export const auditQuerySchema = z.object({
  since: z
    .string()
    .refine(
      (text) =>
        durationPattern.test(text) || z.union([z.iso.date(), z.iso.datetime({ offset: true })]).safeParse(text).success,
      "must be a duration such as 24h, or a time such as 2026-01-31 or 2026-01-31T12:00:00Z",
    )
    .default("24h"),
  action: z.enum(["", ...Object.keys(tones)]).default(""),
});
export type AuditQuery = z.infer<typeof auditQuerySchema>;

export const startOf = ({ since }: AuditQuery): Date =>
  new Date(durationPattern.test(since) ? Date.now() - parseDuration(since) : since);

export async function auditPage(entries: AsyncIterable<StoredAuditEntry>, query: AuditQuery): Promise<Page> {
  const newest: StoredAuditEntry[] = [];
  let total = 0;
  for await (const entry of entries) {
    total++;
    if (newest.push(entry) > maxRows) newest.shift();
  }
  const spans = Object.entries({ ...(!(query.since in periods) && { [query.since]: query.since }), ...periods });
  const actions = Object.keys(tones).map((action): [string, string] => [action, spaced(action)]);
  const table = listing("Audit log", ["Time", "Action", "Who", "Run", "Details"], newest.reverse().map(row));
  const body = html`<div class="column"><h1 class="heading">Audit log</h1>
<form class="filters" aria-label="Filters">${choice("since", "Period", spans, query.since)}${choice("action", "Action", [["", "All"], ...actions], query.action)}<button>Filter</button></form>
${total > 0 ? table : html`<p class="card">Nothing of the kind was recorded in this period.</p>`}
<div class="pager"><p class="muted">${total > maxRows && `The newest ${maxRows} of ${grouped(total)}`}</p>
<a class="button" href="audit.jsonl?${String(new URLSearchParams(query))}" download>Download as JSON lines</a></div>
</div>`;
  return { title: "Audit log", section: "/audit", body };
}

function row({ time, action, actor, repository, run, attempt, details = {} }: StoredAuditEntry): Html {
  const told = Object.entries(details)
    .filter(([name, value]) => value !== undefined && value !== "" && !(name === "uid" && run))
    .map(([name, value]) => html`<code>${name}: ${truncate(String(value), 300)}</code>`);
  const place = run && html`<span class="muted">${run}${attempt !== undefined && `, attempt ${attempt}`}</span>`;
  return html`<tr><td>${moment(time, "second")}</td><td>${badge(tones[action] ?? "plain", spaced(action))}</td>
<td class="wide"><bdi>${actor.name ?? "No name"}</bdi><span class="muted">via ${actor.via}</span></td>
<td class="wide">${repository && shortName(repository)}${place}</td>
<td class="wide">${told.length > 0 && html`<div class="commands">${told}</div>`}</td></tr>`;
}
