import type { Report } from "../../crds/report.ts";
import { shorten } from "../../lib/text.ts";
import { isWeighty, weightiestFirst } from "../../report/select.ts";
import type { EvidenceFolder } from "../store/evidence-folder.ts";
import type { ThreadRecord } from "../store/pull-records.ts";

type History = ThreadRecord["findings"];

const maxKnown = 100;
/** Each takes three replays in every later run, until it is fixed. */
const maxReplayed = 10;
const maxReproductionBytes = 256 * 1024;

/** Adds what a report found and what its replays showed. The same report again changes nothing. */
export async function updateHistory(history: History, report: Report, evidence: EvidenceFolder): Promise<History> {
  const { head, findings, rechecked = [] } = report;
  const introduced = weightiestFirst(findings).filter(isWeighty).slice(0, maxKnown);
  const current: History = [];
  for (const { id, kind, blocking, title, reproduction: path } of introduced) {
    // A replay that still crashes or errors blocks, which a finding must not come to do by waiting for a push.
    const isReplayed = current.length < maxReplayed && (blocking || kind === "broken-expectation");
    const file = isReplayed ? await evidence.read(path, maxReproductionBytes + 1) : undefined;
    const earlier = history.find((known) => known.id === id && !known.fixedIn);
    const reproduction = file && file.length <= maxReproductionBytes ? file.toString() : undefined;
    current.push({ id, kind, title: shorten(title, 200), foundIn: earlier?.foundIn ?? head.sha, reproduction });
  }
  const others = history
    .filter((known) => !introduced.some(({ id }) => id === known.id))
    .map((known) =>
      rechecked.some(({ id, result }) => id === known.id && result === "passed")
        ? { ...known, fixedIn: known.fixedIn ?? head.sha, reproduction: undefined }
        : known,
    );
  return [...current, ...others].slice(0, maxKnown);
}

export const openReproductions = (history: History): string[] =>
  history.flatMap(({ reproduction }) => reproduction ?? []).slice(0, maxReplayed);
