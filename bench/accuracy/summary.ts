import { plural } from "../../lib/text.ts";
import { faultKinds, harmlessKinds, idOf } from "./corpus.ts";
import { align, list } from "./markdown.ts";
import { summariseModel } from "./model-summary.ts";
import {
  lacksModel,
  type Outcome,
  outcomeOf,
  type Result,
  requiredRecallPercent,
  secondsOf,
  withOutcome,
} from "./result.ts";

export const progressLine = (result: Result): string =>
  `${outcomeOf(result).padEnd(12)} ${idOf(result.change)} (${result.change.kind}, ${secondsOf(result).toFixed(0)} s)`;

/** Markdown that also reads well in a terminal. */
export function summarise(results: Result[], model?: string): string {
  const faulty = results.filter(({ change }) => change.isFaulty);
  const harmless = results.filter(({ change }) => !change.isFaulty);
  const silent = results.filter(({ report }) => lacksModel(report)).length;
  return [
    table(faulty, "faulty", faultKinds, ["caught", "difference", "inconclusive", "error", "missed"]),
    table(harmless, "harmless", harmlessKinds, ["false alarm", "inconclusive", "error", "passed"]),
    list("Caught", withOutcome(faulty, "caught"), reported),
    list("Shown only as a prominent difference", withOutcome(faulty, "difference"), reported),
    list("Missed", withOutcome(faulty, "missed", "inconclusive", "error"), reported),
    list("False alarms", withOutcome(harmless, "false alarm"), reported),
    list("Harmless, without a clear verdict", withOutcome(harmless, "inconclusive", "error"), reported),
    ...(model ? summariseModel(model, faulty, harmless) : []),
    silent > 0 && `The model never answered on ${plural(silent, "change")}. Run again with the same --out.`,
    `Recall: ${share(faulty, "caught")}; the target is ${requiredRecallPercent}%.`,
    `False alarms: ${share(harmless, "false alarm")}; the target is none.`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

function table(results: Result[], title: string, kinds: readonly string[], outcomes: [Outcome, ...Outcome[]]): string {
  if (results.length === 0) return "";
  const [headline, ...others] = outcomes;
  const rowOf = (label: string, group: Result[]) => [
    label,
    share(group, headline),
    ...others.map((outcome) => String(withOutcome(group, outcome).length)),
    `${median(group.map(secondsOf)).toFixed(0)} s`,
  ];
  const byKind = kinds.flatMap((kind) => {
    const group = results.filter(({ change }) => change.kind === kind);
    return group.length > 0 ? [rowOf(kind, group)] : [];
  });
  return align([title, ...outcomes, "median time"], [...byKind, rowOf("all", results)]);
}

function reported({ report }: Result): string[] {
  const blocking = report.findings.filter((finding) => finding.blocking);
  if (blocking.length > 0) return blocking.map(({ kind, title }) => `${kind}: ${title}`);
  const prominent = report.differences.filter((difference) => difference.prominent);
  return [`${report.verdict}: ${report.summary}`, ...prominent.map(({ title }) => `difference: ${title}`)];
}

function share(results: Result[], outcome: Outcome): string {
  if (results.length === 0) return "not measured";
  const count = withOutcome(results, outcome).length;
  // The decimal keeps a near miss of the target from reading as a hit.
  return `${count}/${results.length} (${Number(((count * 100) / results.length).toFixed(1))}%)`;
}

function median(values: number[]): number {
  const sorted = values.toSorted((first, second) => first - second);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? 0) + (sorted[Math.ceil(middle)] ?? 0)) / 2;
}
