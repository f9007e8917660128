import { expect, test } from "vitest";
import { portionSize, portionsOf } from "./portions.ts";

const file = (path, share, isInert = false) => ({
  path,
  isInert,
  lines: Array.from({ length: (share * portionSize) / 100 }, (_, index) => `${path} ${index}`.padEnd(99)),
});
const pathsIn = ({ portions }) => portions.map((portion) => portion.map(({ path }) => path));

test("a file that fits one reader is not split between two", () => {
  expect(pathsIn(portionsOf([file("a", 0.5), file("b", 0.25), file("c", 0.5)]))).toEqual([["a", "b"], ["c"]]);
});

test("a long file is shared out, and no line is lost", () => {
  const long = file("long", 2.5);
  const { portions } = portionsOf([long]);
  expect(portions).toHaveLength(3);
  expect(portions.flat().flatMap(({ lines }) => lines)).toEqual(long.lines);
});

test("tests alone get no reader, and what no reader has room for is named", () => {
  expect(pathsIn(portionsOf([file("a", 1), file("a.test", 1, true)]))).toEqual([["a"]]);
  expect(portionsOf([file("a", 8), file("b", 2), file("b.test", 1, true)]).unread).toEqual(["b"]);
});
