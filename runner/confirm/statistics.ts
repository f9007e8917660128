import type { Attribution, SideRole } from "../../crds/report.ts";

export interface Count {
  failed: number;
  total: number;
}
export type Counts = Record<SideRole, Count>;

const maxPairs = 20;

/**
 * Where the evidence is looked at, and how unlikely it must be there. When both sides fail at one rate, 5/5 against
 * 0/5 has a chance of at most 1/1024, so all three looks together wrongly blame a change less than once in 200.
 */
const perfectPairs = 5;
const looks = [
  { pairs: 10, below: 0.001 },
  { pairs: maxPairs, below: 0.003 },
];

/** What the counts after a whole number of pairs show, or nothing while more pairs could still tell. */
export function decide({ head, base }: Counts): Attribution | undefined {
  const pairs = head.total;
  const [more, fewer] = [Math.max(head.failed, base.failed), Math.min(head.failed, base.failed)];
  const worse = head.failed > base.failed ? "introduced" : "fixed";
  if (pairs >= 2 && fewer === pairs) return "preexisting";
  if (pairs < perfectPairs) return undefined;
  if (pairs === perfectPairs && more === pairs && fewer === 0) return worse;
  if (looks.some((look) => look.pairs === pairs && fisher(more, fewer, pairs) < look.below)) return worse;

  const left = maxPairs - pairs;
  const hopeless = fisher(more + left, fewer, maxPairs) >= (looks.at(-1)?.below ?? 0);
  const alike = more - fewer <= 1 && (more === 0 || fewer >= 2);
  return left <= 0 || hopeless || alike ? "flaky" : undefined;
}

/** One-sided exact test: the chance that, of these failures, at least `more` fall on one given side. */
export function fisher(more: number, fewer: number, pairs: number): number {
  const failures = more + fewer;
  let ways = 0;
  for (let onOneSide = more; onOneSide <= Math.min(pairs, failures); onOneSide += 1) {
    ways += choose(pairs, onOneSide) * choose(pairs, failures - onOneSide);
  }
  return ways / choose(2 * pairs, failures);
}

function choose(n: number, k: number): number {
  let result = 1;
  for (let taken = 1; taken <= k; taken += 1) result = (result * (n - k + taken)) / taken;
  return result;
}
