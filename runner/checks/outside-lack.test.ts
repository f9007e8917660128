import { expect, test } from "vitest";
import { followsLack } from "./outside-lack.ts";

const library = { url: "https://cdn.example.com/marked.min.js", kind: "script", time: 0 };
const tracker = { url: "https://analytics.example.com/a.js", kind: "script", time: 0 };
const data = { url: "https://api.example.com/rates", kind: "data", time: 0 };
const ofUndefined = "TypeError: Cannot read properties of undefined (reading 'x')";

test.each([
  ["ReferenceError: marked is not defined", library, 10, true],
  ["ReferenceError: Chart is not defined", library, 10, true],
  ["ReferenceError: totl is not defined", library, 10, false],
  ["TypeError: Cannot read properties of null (reading 'x')", library, 10, false],
  [ofUndefined, tracker, 10, false],
  [ofUndefined, data, 10, true],
  [ofUndefined, data, 5000, false],
])("%s, lacking %o for %i ms: %s", (message, lack, time, follows) => {
  expect(followsLack({ message, time, lacking: [lack] })).toBe(follows);
});
