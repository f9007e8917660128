import { expect, test } from "vitest";
import { Change } from "../explorers/change.ts";
import { spellsOut } from "./spelt-out.ts";

const adding = (path, line) =>
  `diff --git a/${path} b/${path}\n--- a/${path}\n+++ b/${path}\n@@ -0,0 +1 @@\n+${line}\n`;
const change = new Change(
  adding("card.js", "<p>Ships within ${days} days</p> <b>Sold out</b> <i>on it</i>") +
    adding("README.md", "Gift wrapping is free"),
);
const baseTexts = new Map([["shelf.js", '"Sold out"']]);
const isSpeltOut = spellsOut(change, baseTexts, []);
const shown = (...lines) => ({ kind: "page-text", lines: lines.map(([base, head]) => ({ base, head })) });

test("lines with words that only head's code has are spelt out", () => {
  expect(isSpeltOut(shown(["", "Ships within 3 days"], ["In stock", "Ships within 9 days"]))).toBe(true);
});

test("words that base has in another file count once a changed line that writes them has run in a step", () => {
  const ranWith = (atStartUp) => spellsOut(change, baseTexts, [{ file: "card.js", line: 1, atStartUp }]);
  expect([false, true].map((atStartUp) => ranWith(atStartUp)(shown(["", "Sold out"])))).toEqual([true, false]);
});

test("words that a change only moves or restyles are not spelt out", () => {
  const moved = new Change(`${adding("card.js", "<b>Sold out</b>").replace("-0,0", "-1")}-<i>Sold out</i>\n`);
  expect(spellsOut(moved, new Map(), [{ file: "card.js", line: 1, atStartUp: false }])(shown(["", "Sold out"]))).toBe(
    false,
  );
});

test.each([
  ["one line has no such words", shown(["", "Ships within 3 days"], ["Visitor 7", "Visitor 81"])],
  ["a line is only gone", shown(["Ships within 3 days", ""])],
  ["base shows the words too, from its data", shown(["Ships within 2 days", "Ships within 3 days"])],
  ["base has the words in another file", shown(["", "Sold out"])],
  ["only a document has them", shown(["", "Gift wrapping"])],
  ["the words are too short to mean much", shown(["", "on it"])],
  ["it is no text", { ...shown(["", "Ships within 3 days"]), kind: "outbound-call" }],
])("not when %s", (_, found) => {
  expect(isSpeltOut(found)).toBe(false);
});
