import { expect, test } from "vitest";
import { prohibitionOf } from "./prohibitions.ts";

test.each([
  ["Never use `eval()`.", ["eval()"]],
  ["Please don’t use console.log, use the logger.", ["console.log"]],
  ["We never use `console.log` in this codebase; use `log.info` instead.", ["console.log"]],
  ["Use `fetchJson` instead of `fetch`.", ["fetch"]],
  ["Always use the logger rather than `console.log` or `console.error`.", ["console.log", "console.error"]],
  ["Use `cents()`, not `parseFloat`, because floats lose money.", ["parseFloat"]],
  ["No `any` types", ["any"]],
  ["Avoid `moment` — it is large.", ["moment"]],
  ["`innerHTML` is banned.", ["innerHTML"]],
  ["Never: Use `var`", ["var"]],
  ["IMPORTANT: Do NOT call `process.exit()` directly.", ["process.exit()"]],
])("%s", (text, texts) => {
  expect(prohibitionOf({ text })).toMatchObject({ texts, isUnderTopic: false });
});

test.each([
  "Never use `eval` on input.",
  "Never use `parseFloat` for money.",
  "Never use `console.log`, except in scripts.",
  "Never use `any`. It is fine in tests.",
  "Never use `fetch`. In workers, you have to.",
  "Avoid `any` where possible.",
  "In handlers, never use `fs`.",
  "In handlers: Never use `fs`.",
  "Never use `fs` in `src/views/`.",
  "When a form is sent, use `post()` instead of `fetch`.",
  "Prefer `const` over `let`.",
  "Should we never use `var`?",
  "Never remove `await`.",
  "Never forget to use `escape()`.",
  "Don't hesitate to use `lodash`.",
  "Do not use Node.js.",
  "Do not import `$state`.",
  "Name things well. Example: Use `total_cost` instead of `calc`.",
  "Bad: Use `var` instead of `const`.",
  "Always use `logger.info`.",
])("takes nothing from: %s", (text) => {
  expect(prohibitionOf({ text })).toBeUndefined();
});

test("a place is no condition once the rule's paths hold it there", () => {
  for (const text of [
    "No `fs` in `src/views/`, please.",
    "In src/views, never use `fs`.",
    "We never use `fs` in this folder.",
  ])
    expect(prohibitionOf({ text, paths: ["src/views/**"] })?.texts).toEqual(["fs"]);
  expect(prohibitionOf({ text: "No `fs` in loops.", paths: ["src/views/**"] })).toBeUndefined();
});

test("forbid says it in place of the wording, and a rule that quiets forbids nothing", () => {
  expect(prohibitionOf({ text: "Never use `a.b`.", forbid: ["c"] })?.texts).toEqual(["c"]);
  expect(prohibitionOf({ text: "Never use `a.b`.", forbid: [] })).toBeUndefined();
  expect(prohibitionOf({ text: "No `console.log`.", quiets: true })).toBeUndefined();
});
