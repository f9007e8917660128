import type { Finding, Report } from "../../../crds/report.ts";

/** Takes out what a run of one commit alone says of the base that it does not have. */
export function asReview(report: Report): Report {
  const { ran, reach } = report;
  const summary = ran.services.length > 0 ? "A review does not measure which lines ran." : reach.summary;
  return {
    ...report,
    scope: "repository",
    base: { sha: "" },
    findings: report.findings.map(asStanding),
    impact: undefined,
    ran: {
      ...ran,
      services: ran.services.filter(({ side }) => side === "head"),
      workflows: ran.workflows.map((run) => ({
        ...run,
        origin: run.origin === "base" ? "head" : run.origin,
        base: "not-run",
      })),
    },
    reach: { method: "unknown", summary, files: [] },
  };
}

const asStanding = (finding: Finding): Finding => ({
  ...finding,
  attribution: finding.attribution === "introduced" ? "preexisting" : finding.attribution,
  replays: { ...finding.replays, base: { failed: 0, total: 0 } },
  evidence: finding.evidence.filter(({ side }) => side === "head"),
});
