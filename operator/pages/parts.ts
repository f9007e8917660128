import type { RunStatus } from "../../crds/pull-request-run.ts";
import { formatDuration } from "../../lib/duration.ts";
import { type Content, type Html, html } from "../../report/html/markup.ts";
import type { Tone } from "../../report/html/parts.ts";
import { verdictTones } from "../../report/html/verdict.ts";
import { canonicalRepository } from "../repository.ts";

/** "acme/store". */
export const shortName = (repository: string): string =>
  URL.canParse(repository) ? new URL(canonicalRepository(repository)).pathname.slice(1) : repository;

export const runName = ({ repository, pullRequest }: { repository: string; pullRequest?: number }): string =>
  shortName(repository) + (pullRequest ? ` #${pullRequest}` : "");

export function stateOf({
  verdict,
  phase = "Pending",
  queuePosition,
}: Pick<RunStatus, "verdict" | "phase" | "queuePosition">): { word: string; tone: Tone | "note"; place?: string } {
  if (verdict) return { word: verdict, tone: verdictTones[verdict] };
  if (!queuePosition) return { word: phase, tone: "note" };
  return {
    word: "Queued",
    tone: "plain",
    place: queuePosition === 1 ? "Next in line" : `Place ${queuePosition} in line`,
  };
}

/** `time` is in UTC, as Kubernetes and the audit log write it. */
export const moment = (time: string | undefined, unit: "minute" | "second" = "minute"): Content =>
  time && html`<time datetime="${time}">${time.slice(0, unit === "minute" ? 16 : 19).replace("T", " ")} UTC</time>`;

export const took = ({ startTime, completionTime }: Pick<RunStatus, "startTime" | "completionTime">): Content =>
  startTime && completionTime && formatDuration(Date.parse(completionTime) - Date.parse(startTime));

export function choice(name: string, label: string, options: [value: string, text: string][], chosen = ""): Html {
  const option = ([value, text]: [string, string]) =>
    html`<option value="${value}"${value === chosen && html` selected`}>${text}</option>`;
  return html`<div><label for="${name}">${label}</label><select id="${name}" name="${name}">${options.map(option)}</select></div>`;
}

export const listing = (label: string, columns: string[], rows: Html[]): Html =>
  html`<table class="listing" aria-label="${label}"><thead><tr>${columns.map((name) => html`<th scope="col">${name}</th>`)}</tr></thead><tbody>${rows}</tbody></table>`;
