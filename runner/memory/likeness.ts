const common = new Set(
  `the and for not with that this from are was has have its use when which will would can could should must never always
  any all but into than then there here line code also may does`.split(/\s+/),
);

/** The words of a text that carry its meaning, with names taken apart and endings dropped. */
export function wordsOf(text: string): Set<string> {
  const words =
    text
      .replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")
      .toLowerCase()
      .match(/\p{L}{3,}/gu) ?? [];
  return new Set(
    words.filter((word) => !common.has(word)).map((word) => word.replace(/(?<=...)(ing|ed|es|e|s|ly)$/, "")),
  );
}

/** From 0 to 1: how many of the shorter text's words the other has too. */
export function likeness(a: string, b: string): number {
  const [first, second] = [wordsOf(a), wordsOf(b)];
  const shared = [...first].filter((word) => second.has(word)).length;
  return shared / Math.max(Math.min(first.size, second.size), 3);
}
