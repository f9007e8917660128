import { diffArrays } from "diff";
import { isSameWord, maskOpaque } from "./opaque.ts";

/** The words of a line, with a wildcard where they were seen to vary. No word is written like a wildcard. */
export type Pattern = string[];
const anyWord = "‹?›";
const anyWords = "‹*›";

const maxCharacters = 4000;
const maxWords = 200;
/** Scripts that put no space between words are taken a character at a time. */
const unspaced = "[\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}]";
const wordPattern = new RegExp(`‹\\w+›|\\d+(?:[.,]\\d+)+|(?:(?!${unspaced})[\\p{L}\\p{M}\\p{N}_])+|\\S`, "gu");

export const wordsOf = (text: string): string[] =>
  (maskOpaque(text.slice(0, maxCharacters)).match(wordPattern) ?? []).slice(0, maxWords);

/** Punctuation and wildcards say nothing about which line this is. */
export const tellingWords = (pattern: Pattern): Set<string> =>
  new Set(pattern.filter((word) => /[\p{L}\p{N}]/u.test(word)));

/** The narrowest pattern that also fits `words`. */
export function widen(pattern: Pattern, words: string[]): Pattern {
  if (fits(pattern, words)) return pattern;
  const widened: Pattern = [];
  let gap = { old: [] as string[], added: 0 };
  const closeGap = () => {
    const keepsWidth = gap.old.length === gap.added && !gap.old.includes(anyWords);
    widened.push(...(keepsWidth ? gap.old.map(() => anyWord) : [anyWords]));
    gap = { old: [], added: 0 };
  };
  for (const { added, removed, value } of diffArrays(pattern, words)) {
    if (added) gap.added += value.length;
    else if (removed) gap.old.push(...value);
    else {
      closeGap();
      widened.push(...value);
    }
  }
  closeGap();
  return widened;
}

/** Matches like a glob, which only ever has to go back to the last `anyWords`. */
export function fits(pattern: Pattern, words: string[]): boolean {
  let retry: { next: number; at: number } | undefined;
  let next = 0;
  for (let at = 0; at < words.length; ) {
    const wanted = pattern[next];
    if (wanted === anyWords) {
      next += 1;
      retry = { next, at };
    } else if (wanted !== undefined && (wanted === anyWord || isSameWord(wanted, words[at] ?? ""))) {
      next += 1;
      at += 1;
    } else if (retry) {
      retry.at += 1;
      ({ next, at } = retry);
    } else return false;
  }
  return pattern.slice(next).every((wanted) => wanted === anyWords);
}
