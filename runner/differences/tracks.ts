import { groupBy } from "../../lib/lists.ts";
import { pairAlike } from "./pairing.ts";
import { type Pattern, widen, wordsOf } from "./pattern.ts";

export interface Line {
  text: string;
  words: string[];
  key: string;
  /** Its place in its pass. */
  index: number;
}

/** A line that every pass of a side has, in some form and in some place. */
export interface Track {
  pattern: Pattern;
  key: string;
  /** One from each pass. */
  lines: [Line, ...Line[]];
}

/** What the passes of one side agree on, and the lines that come and go. */
export interface Tracked {
  tracks: Track[];
  strays: Line[];
}

const keyOf = (words: string[]) => words.join(" ");

function toLine(text: string, index: number): Line {
  const words = wordsOf(text);
  return { text, words, key: keyOf(words), index };
}

/** Learns a side's noise by following each line of its first pass through the others. */
export function trackLines(passes: string[][]): Tracked {
  const [first = [], ...others] = passes.map((texts) => texts.map(toLine));
  const unclaimed = others.map((lines) => groupBy(lines, ({ key }) => key));
  const constant: Track[] = [];
  let varying: Track[] = [];
  for (const line of first) {
    const track: Track = { pattern: line.words, key: line.key, lines: [line] };
    const copies = unclaimed.map((groups) => groups.get(line.key) ?? []);
    const isConstant = copies.every((group) => group.length > 0);
    if (isConstant) track.lines.push(...copies.flatMap((group) => group.splice(0, 1)));
    (isConstant ? constant : varying).push(track);
  }

  const strays: Line[][] = [];
  for (const groups of unclaimed) {
    const lines = [...groups.values()].flat().sort((a, b) => a.index - b.index);
    const pairs = pairAlike(
      varying.map(({ pattern }) => pattern),
      lines.map(({ words }) => words),
    );
    const paired = new Set(pairs.values());
    strays.push(lines.filter((_, index) => !paired.has(index)));
    varying = varying.flatMap((track, index): Track[] => {
      const line = lines[pairs.get(index) ?? -1];
      if (!line) {
        strays.push(track.lines);
        return [];
      }
      const pattern = widen(track.pattern, line.words);
      return [{ pattern, key: keyOf(pattern), lines: [...track.lines, line] }];
    });
  }
  const tracks = [...constant, ...varying].sort((a, b) => a.lines[0].index - b.lines[0].index);
  return { tracks, strays: strays.flat() };
}
