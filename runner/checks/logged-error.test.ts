import { expect, test } from "vitest";
import { loggedError } from "./logged-error.ts";
import { exchange, observed } from "./test-support.ts";

const logged = (log, status = 200) => loggedError(observed({ log, exchanges: [exchange("GET /", status)] }));

test.each([
  ["[12:00:01] could not save: ReferenceError: notify is not defined", "ReferenceError: notify is not defined"],
  [
    "audit failed: Cannot read properties of undefined (reading 'id')",
    "Cannot read properties of undefined (reading 'id')",
  ],
  [
    "AttributeError: 'NoneType' object has no attribute 'name'",
    "AttributeError: 'NoneType' object has no attribute 'name'",
  ],
  ["recovered: assignment to entry in nil map", "assignment to entry in nil map"],
  [
    String.raw`{"level":50,"stack":"TypeError: send is not a function\n    at mail.js:3:1"}`,
    "TypeError: send is not a function",
  ],
])("finds the error in %s", (log, error) => {
  expect(logged(log)).toMatchObject([{ kind: "logged-error", error }]);
});

test.each([
  ["a warning about a setting", "SMTP_HOST is not defined, so no mail is sent", 200],
  ["a network failure", "TypeError: fetch failed", 200],
  ["input that was refused", "TypeError: title must be a string", 400],
  ["a body that is not JSON", "SyntaxError: Unexpected token } in JSON at position 1", 400],
  ["an error that became a 500", "TypeError: x is not a function", 500],
])("leaves out %s", (_, log, status) => {
  expect(logged(log, status)).toEqual([]);
});

test("a reworded prefix is the same failure", () => {
  const [before] = logged("mail failed: send is not a function");
  const [after] = logged("2031-01-01 could not send mail: TypeError: send is not a function");
  expect(after.key).toBe(before.key);
});

test("an error in the console counts unless the page also threw it", () => {
  const text = "ReferenceError: draw is not defined";
  const console = [{ level: "error", text }];
  expect(loggedError(observed({ console }))).toMatchObject([{ title: `The page catches and logs ${text}` }]);
  expect(loggedError(observed({ console, pageErrors: [{ message: text }] }))).toEqual([]);
});

test("a library that the sandbox kept from the page is no programming error", () => {
  const lacking = [{ url: "https://cdn.example/chart.js", kind: "script", time: 0 }];
  const console = [{ level: "error", text: "ReferenceError: Chart is not defined", time: 1, lacking }];
  expect(loggedError(observed({ console }))).toEqual([]);
});

test("a command that refuses a name in its argument has made no mistake, unlike one that loses its option", () => {
  const refusal = (run, stderr) => loggedError(observed({ step: { run }, command: { exit: { code: 1 }, stderr } }));
  expect(refusal("query '_.foo'", "query: 'list' object has no attribute 'foo'")).toEqual([]);
  expect(refusal("query --indent", "query: name 'indent' is not defined")).toHaveLength(1);
});
