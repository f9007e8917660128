import type { Recheck } from "../../crds/report.ts";
import { asInlineData, dataField, dataNotice } from "./data.ts";
import { logField } from "./finding.ts";

interface Replayed {
  result: Recheck["result"];
  failure?: { expected: string; actual: string; log?: string };
  obstacle?: string;
  step?: string;
}

const endings: Record<Replayed["result"], { words: string; next: string }> = {
  passed: { words: "Gone", next: "A replay tries these steps alone, so run Trialrun again once all are gone." },
  failed: { words: "Still fails", next: "Mend the cause in the code, and replay again." },
  blocked: {
    words: "Blocked",
    next: "This is no pass. Restore what the steps need, or mend what is in their way, and replay again.",
  },
};

/** The result of a replay, for a coding agent. */
export function renderAgentReplay(
  { result, failure, obstacle, step }: Replayed,
  finding: { id: string; title: string },
): string {
  const { words, next } = endings[result];
  return [
    `REPLAY: ${words}`,
    dataNotice,
    `finding: ${asInlineData(`${finding.id} ${finding.title}`)}`,
    ...dataField("step", step, 600),
    ...dataField("expected", failure?.expected, 600),
    ...dataField("actual", failure?.actual, 1000),
    ...dataField("cause", obstacle, 600),
    ...logField(failure?.log),
    `next: ${next}`,
  ].join("\n");
}
