import { fc } from "./properties.ts";

/** Random text rarely gets past a parser's first character. This is made of the parser's own words, and some noise. */
export const textOf = (words: string[], maxLength = 14) =>
  fc
    .array(
      fc.oneof(
        { arbitrary: fc.constantFrom(...words), weight: 8 },
        { arbitrary: fc.string({ unit: "binary", minLength: 1, maxLength: 1 }), weight: 1 },
      ),
      { maxLength, size: "max" },
    )
    .map((parts) => parts.join(""));

/** What could break out of Markdown, HTML, a shell or a terminal. */
export const hostileText = textOf([
  ..."`*_[]()<>&\"'\\|~!#@:$-+=.;{} \n\r\t\0\x07\x1b\x9b\u202e\u2028a1",
  ...["```", "    ", "<script>", "</p>", "&lt;", "&#35;", "\x1b[31m", "\x1b]8;;", "https://a.example", "www.a.example"],
  ...["a@b.example", "::error::", "##[", "##vso[", "---", "1. ", "😀"],
]);

export const matching = (pattern: RegExp) => fc.stringMatching(pattern, { size: "+1" });
export const word = fc.stringMatching(/^[a-z]{1,7}$/);
