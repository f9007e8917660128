import type { CountedRange } from "../probe/protocol.ts";
import type { Line, Origin } from "../scripts/origins.ts";

/** What one source of coverage saw since it was last read. */
export interface Reading {
  scripts: { origin: Origin; ranges: CountedRange[]; isStartUp: boolean }[];
  /** The paths of compiled scripts that ran and could not be traced to the repository. */
  untraced: string[];
  /** Some code may have run uncounted. */
  hasGaps: boolean;
}

export const emptyReading = (): Reading => ({ scripts: [], untraced: [], hasGaps: false });

export function linesThatRan({ marks }: Origin, ranges: CountedRange[]): Line[] {
  if (marks.length === 0) return [];
  const offsets = [...new Set(marks.flatMap((mark) => mark.offsets))].sort((a, b) => a - b);
  // Outer ranges first. V8 lists a script before a function that fills it, and the sort keeps that order.
  const waiting = ranges.toSorted((a, b) => a[0] - b[0] || b[1] - a[1]).reverse();
  const around: CountedRange[] = [];
  const ran = new Set<number>();
  for (const offset of offsets) {
    for (let next = waiting.at(-1); next && next[0] <= offset; next = waiting.at(-1)) {
      around.push(next);
      waiting.pop();
    }
    while ((around.at(-1)?.[1] ?? Number.POSITIVE_INFINITY) <= offset) around.pop();
    if (around.at(-1)?.[2]) ran.add(offset);
  }
  return marks
    .filter((mark) => mark.offsets.some((offset) => ran.has(offset)))
    .map(({ file, line }) => ({ file, line }));
}
