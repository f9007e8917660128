import type { Rule } from "../../../crds/rule.ts";
import { sum } from "../../../lib/lists.ts";
import { wordsOf } from "../likeness.ts";
import { scopeOf } from "./scope.ts";

/**
 * The rules that hold for some of `files`, as many as fit in `room` characters. First come those that share rare words
 * with `diff`, that name their paths, or that somebody gave to Trialrun on purpose.
 */
export function rulesFor(rules: Rule[], files: string[], diff: string, room: number): Rule[] {
  const inDiff = wordsOf(diff);
  const holding = rules
    .filter((rule) => files.some(scopeOf(rule)))
    .map((rule) => ({ rule, words: wordsOf(rule.text) }));
  const counts = new Map<string, number>();
  for (const word of holding.flatMap(({ words }) => [...words])) counts.set(word, (counts.get(word) ?? 0) + 1);

  const ranked = holding
    .map(({ rule, words }) => {
      const shared = sum([...words].map((word) => (inDiff.has(word) ? 1 / (counts.get(word) ?? 1) : 0)));
      const weight = Math.min(shared, 3) + (rule.paths ? 1 : 0) + (rule.origin.kind === "document" ? 0 : 3);
      return { rule, weight };
    })
    .sort((a, b) => b.weight - a.weight);
  let left = room;
  return ranked.flatMap(({ rule }) => {
    const size = describeRule(rule).length + 1;
    if (size > left) return [];
    left -= size;
    return [rule];
  });
}

export const describeRule = ({ id, text, paths }: Rule): string =>
  `[${id}] ${text}${paths ? ` (for ${paths.join(", ")})` : ""}`;
