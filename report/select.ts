import type { Evidence, Finding, Impact, Impacted, Investigation, Note, Report, SideRole } from "../crds/report.ts";

/** The evidence page's name, beside report.json. */
export const pageFile = "index.html";

export type ReadEvidence = (path: string) => Promise<Buffer | undefined>;

export const isReview = ({ scope }: Report): boolean => scope === "repository";

/** The sides that a report has anything to say of. */
export const sidesOf = (report: Report): SideRole[] => (isReview(report) ? ["head"] : ["head", "base"]);

/** Confirmed by a review, which has no base. In any other run, `preexisting` means that base fails too. */
export const isConfirmedAlone = ({ attribution, replays }: Finding): boolean =>
  attribution === "preexisting" && replays.head.total > 0 && replays.base.total === 0;

/** The change broke it, but the proof rests on a model's work. It does not block, so a person must judge it. */
export const needsJudging = (finding: Finding): boolean =>
  (finding.attribution === "introduced" || isConfirmedAlone(finding)) && !finding.blocking && !finding.dismissed;

/** What a reviewer must not miss. */
export const isWeighty = (finding: Finding): boolean => finding.blocking || needsJudging(finding);

const weightOf = (finding: Finding) => Number(finding.blocking) + Number(isWeighty(finding));

export const weightiestFirst = (findings: Finding[]): Finding[] =>
  findings.toSorted((a, b) => weightOf(b) - weightOf(a));

export const sortedDifferences = ({ differences }: Report) => ({
  prominent: differences.filter(({ prominent }) => prominent),
  ordinary: differences.filter(({ prominent }) => !prominent),
});

export const evidencePath = (evidence: Evidence[], kind: Evidence["kind"], side: SideRole): string | undefined =>
  evidence.find((item) => item.kind === kind && item.side === side)?.path;

export const headScreenshot = ({ evidence }: { evidence: Evidence[] }): string | undefined =>
  evidencePath(evidence, "screenshot", "head");

/** The notes with this basis. Those with none are about the run itself. */
export const notesOn = ({ notes }: Report, basis: Note["basis"]): Note[] =>
  notes.filter((note) => note.basis === basis);

export const investigationOf = ({ id }: Finding, { agents }: Report): Investigation | undefined =>
  agents?.investigations.find(({ finding }) => finding === id);

/** Investigations whose screenshot shows head at work. What is behind a flag comes first: nothing else shows it. */
export function highlights({ agents }: Report): Investigation[] {
  const hasFlags = ({ env = {} }: Investigation) => Number(Object.keys(env).length > 0);
  return (agents?.investigations ?? [])
    .filter((investigation) => investigation.outcome === "held" && headScreenshot(investigation))
    .sort((a, b) => hasFlags(b) - hasFlags(a));
}

/** Nothing when the graph has nothing to tell. */
export const shownImpact = ({ impact }: Report): Impact | undefined =>
  impact && impact.entries.length + impact.omitted + impact.skipped.length > 0 ? impact : undefined;

export const isEntryPoint = ({ kind }: Impacted): boolean => kind !== "function";

export const entryPointsFirst = (entries: Impacted[]): Impacted[] =>
  entries.toSorted((a, b) => Number(isEntryPoint(b)) - Number(isEntryPoint(a)));

/** A run that was skipped, or that ended early, has no reach or evidence to speak of. */
export const triedAnything = ({ ran, findings, reach }: Report): boolean =>
  ran.services.length + ran.workflows.length + findings.length + reach.files.length > 0;
