import { expect, test } from "vitest";
import { distinct, groupBy, inTurns } from "./lists.ts";

test("distinct keeps the first of each key, also where that is a list or absent", () => {
  const items = [{ key: [1], at: 0 }, { at: 1 }, { key: [1], at: 2 }, { at: 3 }, { key: [2], at: 4 }];
  expect(distinct(items, ({ key }) => key).map(({ at }) => at)).toEqual([0, 1, 4]);
});

test("groupBy keeps the order of keys that an object would reorder or inherit", () => {
  expect([...groupBy(["2", "__proto__", "1", "2"], String)]).toEqual([
    ["2", ["2", "2"]],
    ["__proto__", ["__proto__"]],
    ["1", ["1"]],
  ]);
});

test("inTurns takes from each list in turn until the longest ends", () => {
  expect(inTurns([[1, 2, 3], [], [4]])).toEqual([1, 4, 2, 3]);
});
