import { expect, test } from "vitest";
import { runChecks } from "./checks.ts";
import { observed } from "./test-support.ts";

const traceback = (error) => `Traceback (most recent call last):\n  File "tool.py", line 1\n${error}\n`;

const failuresOf = (run, stderr, exitCode = "any") =>
  runChecks(observed({ step: { run, expect: { exitCode } }, command: { exit: { code: 1 }, stdout: "", stderr } }));

test("one error of one program is one failure, whatever the arguments", () => {
  const keyOf = (run, input) => failuresOf(run, traceback(`ValueError: invalid literal: '${input}'`))[0].key;
  expect(keyOf("python3 -m tool --n abc", "abc")).toBe(keyOf("python3 -m tool add x", "x"));
  expect(keyOf("python3 -m tool --n abc", "abc")).not.toBe(keyOf("python3 -m other --n abc", "abc"));
});

test("a question that nobody answers is no crash, and neither is an exit code that the step expects", () => {
  expect(failuresOf("tool", traceback("EOFError: EOF when reading a line"))).toEqual([]);
  expect(failuresOf("tool", traceback("NameError: name 'x' is not defined"), 1)).toEqual([]);
});
