/** `coverage` makes a probe leave a record. `stack` is answered only by a process whose event loop is blocked. */
export type Question = "coverage" | "stack";

/** The answer of a process that waits in native code, such as a synchronous child process. */
export const cannotAnswer = "?";

/** Start offset, end offset and count. Of the ranges around an offset, the innermost says whether it ran. */
export type CountedRange = [start: number, end: number, count: number];

/** What ran in one thread since its last record. */
export interface CoverageRecord {
  /** All of it ran before the process took its first connection. */
  isStartUp: boolean;
  scripts: { url: string; hash: string; ranges: CountedRange[] }[];
}

/** Within `folders.files`: the text of each script as V8 got it, named by its hash. */
export const scriptFolder = "scripts";

interface V8Function {
  ranges: { startOffset: number; endOffset: number; count: number }[];
}

export const countedRanges = (functions: V8Function[]): CountedRange[] =>
  functions.flatMap(({ ranges }) =>
    ranges.map((range): CountedRange => [range.startOffset, range.endOffset, range.count]),
  );
