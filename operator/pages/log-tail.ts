import { logEntrySchema } from "../../crds/run-api.ts";
import { parseJson } from "../../lib/json.ts";
import { type Html, html } from "../../report/html/markup.ts";
import type { AttemptId } from "../run/attempt-id.ts";
import type { Store } from "../store/store.ts";

const maxBytes = 256 * 1024;
export const maxLogLines = 2000;

export interface LogTail {
  attempt: number;
  /** Where the next read starts. */
  offset: number;
  lines: Html;
}

/** What the log has gained since `offset`, or the end of that. */
export async function readLogTail(store: Store, id: AttemptId, offset: number): Promise<LogTail> {
  const { log } = store.attempt(id);
  // It may fall within a line, whose rest is then no entry.
  const start = Math.max(offset, (await log.size()) - maxBytes);
  const bytes = await log.readFrom(start);
  const lines = String(bytes)
    .split("\n")
    .flatMap((line) => logEntrySchema.safeParse(parseJson(line)).data ?? [])
    .flatMap(({ from, text }) =>
      text
        .replace(/\n$/, "")
        .split("\n")
        .map((text) => ({ from, text })),
    );
  const isCut = start > offset || lines.length >= maxLogLines;
  const shown = lines
    .slice(1 - maxLogLines)
    .map(({ from, text }) =>
      from === "run" ? html`<div>${text}</div>` : html`<div class="side"><b>${from}</b> ${text}</div>`,
    );
  const gap = isCut && html`<div class="side">Lines are left out here. trialrun logs shows them all.</div>`;
  return { attempt: id.attempt, offset: start + bytes.length, lines: html`${gap}${shown}` };
}
