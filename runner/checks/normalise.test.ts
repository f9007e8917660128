import { expect, test } from "vitest";
import { findMismatch } from "./json-subset.ts";
import { errorLine, normaliseError, routeOf } from "./normalise.ts";

test.each([
  ["/orders/1001?tab=2", "/orders/:id"],
  ["/users/0b9f1c2e-6f0a-4c55-9d38-1a2b3c4d5e6f/cart", "/users/:id/cart"],
  ["/v2/charges/ch_12", "/v2/charges/:id"],
  ["/assets/app.3f9a1c7b.js", "/assets/app.*.js"],
  ["/", "/"],
])("%s belongs to the route %s", (path, route) => {
  expect(routeOf({ method: "GET", url: `http://localhost:3000${path}` })).toBe(`GET ${route}`);
});

test("errors match across ids, paths and minified names, but not across causes", () => {
  expect(normaliseError("TypeError: t.map is not a function in /tmp/a/app.js:12 (order 41)")).toBe(
    normaliseError("TypeError: e.map is not a function in /tmp/b/app.js:19 (order 977)"),
  );
  expect(normaliseError("reading 'name'")).not.toBe(normaliseError("reading 'id'"));
});

test.each([
  [
    "Node",
    "> node a.js\n  throw new Error(text);\nTypeError: x is null\n    at a.js:1:1\nnpm error code 1",
    "TypeError: x is null",
  ],
  ["Python", "Traceback (most recent call last):\n  File \"a.py\", line 1\nKeyError: 'HOME'", "KeyError: 'HOME'"],
  ["tsc", "> tsc\na.ts(1,7): error TS2322: No.\nb.ts(2,1): error TS2304: No.", "a.ts(1,7): error TS2322: No."],
  ["a quiet log", "listening\n", undefined],
])("the error line of %s", (_, log, line) => {
  expect(errorLine(log)).toBe(line);
});

test.each([
  [{ a: 1 }, { a: 1, b: 2 }, undefined],
  [{ a: { b: null } }, { a: {} }, "json.a.b"],
  [{ a: 1 }, { a: "1" }, "json.a"],
  [[{ id: 2 }], [{ id: 1 }, { id: 2, x: 0 }], undefined],
  [[2, 1], [1, 2], "json[1]"],
  [[], [1], "json"],
])("%j as a subset of %j differs at %s", (expected, actual, path) => {
  expect(findMismatch(expected, actual)?.path).toBe(path);
});
