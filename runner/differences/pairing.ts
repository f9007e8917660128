import { type Pattern, tellingWords } from "./pattern.ts";

const minLikeness = 0.3;
/** Beyond this many comparisons, a line is only compared with those near its own place. */
const maxComparisons = 40_000;

/** Pairs the lines of two lists that are most alike, wherever they stand. Gives indexes, from left to right. */
export function pairAlike(left: Pattern[], right: Pattern[]): Map<number, number> {
  const rightWords = right.map(tellingWords);
  const reach = Math.ceil(maxComparisons / left.length / 2);
  const candidates = left.map(tellingWords).flatMap((words, from) => {
    const first = Math.max(Math.floor((from * right.length) / left.length) - reach, 0);
    return rightWords
      .slice(first, first + 2 * reach + 1)
      .map((others, offset) => ({ from, to: first + offset, likeness: likeness(words, others) }))
      .filter((candidate) => candidate.likeness >= minLikeness);
  });
  candidates.sort((a, b) => b.likeness - a.likeness || Math.abs(a.from - a.to) - Math.abs(b.from - b.to));

  const pairs = new Map<number, number>();
  const taken = new Set<number>();
  for (const { from, to } of candidates) {
    if (pairs.has(from) || taken.has(to)) continue;
    pairs.set(from, to);
    taken.add(to);
  }
  return pairs;
}

function likeness(a: Set<string>, b: Set<string>): number {
  let shared = 0;
  for (const word of a) if (b.has(word)) shared += 1;
  return shared && (2 * shared) / (a.size + b.size);
}
