import { edgesInto, type Graph } from "../../runner/graph/graph.ts";
import type { Subject } from "./compiler.ts";

/** The places of one function's callers, by who names them. */
export interface Comparison {
  subject: Subject;
  agreed: string[];
  /** By the compiler alone. */
  missed: string[];
  /** By the graph alone. */
  extra: string[];
}

/** What `trialrun graph callers` lists, within the files that the compiler sees. None if the graph lacks the function. */
export function callersIn(graph: Graph, { name, file, line }: Subject, isSeen: (file: string) => boolean): string[] {
  const node = graph.files
    .get(file)
    ?.findLast((one) => one.line <= line && line <= one.endLine && `.${one.name}`.endsWith(`.${name}`));
  const edges = node ? edgesInto(node).filter(({ kind }) => kind === "call" || kind === "use") : [];
  return edges.filter(({ from }) => isSeen(from.file)).map((edge) => `${edge.from.file}:${edge.line}`);
}

export function compare(subject: Subject, compiler: string[], graph: string[]): Comparison {
  const [expected, found] = [new Set(compiler), new Set(graph)];
  return {
    subject,
    agreed: [...expected].filter((place) => found.has(place)),
    missed: [...expected].filter((place) => !found.has(place)),
    extra: [...found].filter((place) => !expected.has(place)),
  };
}

/** `pooled` counts each place once, so a much-used function weighs more. `mean` counts each function once. */
export function rate(comparisons: Comparison[], fault: "missed" | "extra") {
  const counts = comparisons
    .map((one) => ({ right: one.agreed.length, all: one.agreed.length + one[fault].length }))
    .filter(({ all }) => all > 0);
  const sum = (numbers: number[]) => numbers.reduce((a, b) => a + b, 0);
  const [right, all] = [sum(counts.map((one) => one.right)), sum(counts.map((one) => one.all))];
  return { right, all, pooled: right / all, mean: sum(counts.map((one) => one.right / one.all)) / counts.length };
}

/** Cut off, so that 89.96% does not read as 90.0%. */
const percent = (share: number) => (Number.isNaN(share) ? "none" : `${(Math.floor(share * 1000) / 10).toFixed(1)}%`);

export function summarise(title: string, comparisons: Comparison[]): string {
  const figures = (fault: "missed" | "extra") => {
    const { right, all, pooled, mean } = rate(comparisons, fault);
    return `${percent(pooled)} (${right} of ${all}), mean by function ${percent(mean)}`;
  };
  return `${title}\n  precision ${figures("extra")}\n  recall    ${figures("missed")}`;
}

export const listFaults = (comparisons: Comparison[]): string[] =>
  comparisons
    .filter(({ missed, extra }) => missed.length + extra.length > 0)
    .flatMap(({ subject, missed, extra }) => [
      `${subject.name} at ${subject.file}:${subject.line}`,
      ...missed.map((place) => `  missed ${place}`),
      ...extra.map((place) => `  extra  ${place}`),
    ]);
