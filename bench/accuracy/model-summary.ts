import type { AgentsAccount, Finding, Report } from "../../crds/report.ts";
import { align, list } from "./markdown.ts";
import type { Result } from "./result.ts";

const byModel = ({ findings }: Report): Finding[] => findings.filter((finding) => finding.byModel);

const happenings: Record<string, (report: Report) => boolean> = {
  "changes on which it answered": ({ agents }) => Boolean(agents?.usage.outputTokens),
  "changes that only its findings block": ({ findings }) => {
    const blocking = findings.filter((finding) => finding.blocking);
    return blocking.length > 0 && blocking.every((finding) => finding.byModel);
  },
  "changes that only its findings flag, unblocked": (report) =>
    byModel(report).length > 0 && !report.findings.some((finding) => finding.blocking),
  "changes on which a part of its work was lost": ({ agents }) => Boolean(agents?.problems.length),
};

const ofAgents = (amount: (agents: AgentsAccount) => number) => (report: Report) =>
  report.agents ? amount(report.agents) : 0;

const amounts: Record<string, (report: Report) => number> = {
  suspicions: ofAgents(({ investigations }) => investigations.length),
  findings: (report) => byModel(report).length,
  notes: ({ notes }) => notes.filter(({ basis }) => basis === "read").length,
  "patches offered": ({ findings }) => findings.filter(({ fix }) => fix).length,
  "patches withheld": ofAgents(({ withheld }) => withheld.length),
  calls: ofAgents(({ usage }) => usage.calls),
  "tokens read": ofAgents(({ usage }) => usage.inputTokens),
  "tokens written": ofAgents(({ usage }) => usage.outputTokens),
  steps: ofAgents(({ usage }) => usage.steps),
};

/** What the model added to the figures and what it cost, a paragraph each. */
export function summariseModel(model: string, faulty: Result[], harmless: Result[]): string[] {
  const row = ([label, measure]: [string, (report: Report) => number | boolean]) => [
    label,
    ...[faulty, harmless].map((half) => String(half.reduce((sum, { report }) => sum + Number(measure(report)), 0))),
  ];
  const found = (title: string, half: Result[]) =>
    list(
      title,
      half.filter(({ report }) => byModel(report).length > 0),
      ({ report }) =>
        byModel(report).map(({ kind, title, blocking }) => `${kind}${blocking ? "" : ", not blocking"}: ${title}`),
    );
  return [
    align(
      [model, `${faulty.length} faulty`, `${harmless.length} harmless`],
      [...Object.entries(happenings), ...Object.entries(amounts)].map(row),
    ),
    found("Found by the model", faulty),
    found("Found by the model in harmless changes", harmless),
    list(
      "Lost work of the model",
      [...faulty, ...harmless].filter(({ report }) => report.agents?.problems.length),
      ({ report }) => report.agents?.problems ?? [],
    ),
  ];
}
