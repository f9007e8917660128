import { closest, distance } from "fastest-levenshtein";

/** Bounds the time of each search, since a file can declare thousands of names and misspell each. */
const maxKnown = 200;

const plain = (word: string) => word.toLowerCase().replace(/[-_]/g, "");

/** The known word that `word` is most likely a slip for. */
export function suggest(word: string, known: readonly string[]): string | undefined {
  if (known.length === 0) return undefined;
  const candidates = known.slice(0, maxKnown).map(plain);
  const best = closest(plain(word), candidates);
  const isClose = distance(plain(word), best) <= Math.min(2, Math.floor(best.length / 2));
  const shortened = candidates.find((candidate) => candidate.length > 2 && plain(word).startsWith(candidate));
  return known[candidates.indexOf((isClose ? best : shortened) ?? "")];
}

/** Follows "X is unknown" in a message. */
export function hint(word: string, known: readonly string[]): string {
  const suggestion = suggest(word, known);
  if (suggestion) return `Did you mean "${suggestion}"?`;
  return known.length > 0 ? `Known here: ${known.slice(0, maxKnown).join(", ")}.` : "None is declared.";
}
