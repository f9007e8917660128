import type { Evidence, Finding, Report, SideRole } from "../crds/report.ts";

/** The evidence page's name, beside report.json. */
export const pageFile = "index.html";

export const blockingFirst = (findings: Finding[]): Finding[] =>
  findings.toSorted((a, b) => Number(b.blocking) - Number(a.blocking));

export const sortedDifferences = ({ differences }: Report) => ({
  prominent: differences.filter(({ prominent }) => prominent),
  ordinary: differences.filter(({ prominent }) => !prominent),
});

export const evidencePath = (evidence: Evidence[], kind: Evidence["kind"], side: SideRole): string | undefined =>
  evidence.find((item) => item.kind === kind && item.side === side)?.path;

/** A run that was skipped, or that ended early, has no reach or evidence to speak of. */
export const triedAnything = ({ ran, findings, reach }: Report): boolean =>
  ran.services.length + ran.workflows.length + findings.length + reach.files.length > 0;
