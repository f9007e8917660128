import { expect, test } from "vitest";
import { foreignCauseOf } from "./foreign-cause.ts";

function causeOf(error: string, ...places: string[]) {
  const frames = places.map((place) => `    at ${place} (node_modules/parser/index.js:1:1)`);
  return foreignCauseOf({ error, stack: ["listening", error, ...frames].join("\n") });
}
const unfinished = causeOf("SyntaxError: Unexpected end", "parse", "read", "emit");

test("joins errors of one type that a library throws on one path", () => {
  expect(unfinished).toHaveLength(1);
  expect(causeOf("SyntaxError: Unexpected token", "parse", "read", "emit")).toEqual(unfinished);
});

test("keeps apart another type or path, and joins nothing that says too little", () => {
  expect(causeOf("RangeError: Too long", "parse", "read", "emit")).not.toEqual(unfinished);
  expect(causeOf("SyntaxError: Unexpected end", "parse", "query", "emit")).not.toEqual(unfinished);
  expect(causeOf("SyntaxError: Unexpected end", "parse")).toEqual([]);
  expect(causeOf("error: no such column", "parse", "read", "emit")).toEqual([]);
});
