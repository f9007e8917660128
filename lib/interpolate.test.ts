import { expect, test } from "vitest";
import { interpolate } from "./interpolate.ts";

const variables = new Map(Object.entries({ SET: "a", EMPTY: "", DOLLAR: "$SET" }));

test.for([
  ["$SET-${SET}b $UNSET.", "a-ab ."],
  ["${EMPTY:-x} ${EMPTY-x} ${UNSET-x}", "x  x"],
  ["${SET:+x} ${EMPTY:+x} ${EMPTY+x}", "x  x"],
  ["${UNSET:-${EMPTY:-${SET}}}", "a"],
  ["$$SET $${SET} $1 $(id) $", "$SET ${SET} $1 $(id) $"],
  ["$DOLLAR", "$SET"],
])("%s is %s", ([text = "", result]) => {
  expect(interpolate(text, variables)).toBe(result);
});

test.for([
  ["${EMPTY:?set it}", "needs the variable EMPTY (set it)"],
  ["${SET", "never closed"],
  ["${1}", "names no variable"],
  ["${A:-".repeat(30) + "}".repeat(30), "nests more than"],
])("%s is refused", ([text = "", complaint]) => {
  expect(() => interpolate(text, variables)).toThrow(complaint);
});
