import { oneLine, shorten } from "../../lib/text.ts";
import { type ReadTest, readFailedTests } from "../suites/formats/formats.ts";
import { describeExit } from "../supervisor/client.ts";
import type { Check, Failure } from "./failure.ts";
import { errorLine, lastLines } from "./normalise.ts";

export interface TestFailure extends Failure {
  /** Absent when the command failed as a whole, in a way that names no test. */
  test?: ReadTest;
}

const shownLines = 30;

export const testFailure: Check = ({ step, command }): TestFailure[] => {
  if (!("run" in step) || !step.tests || !command?.exit || command.exit.code === 0) return [];
  const output = `${command.stdout}\n${command.stderr}`;
  const tests = readFailedTests(output);
  if (tests.length > 0) return tests.map(ofTest);
  const error = errorLine(output);
  return [
    {
      kind: "test-failure",
      key: "the whole command",
      title: "The project's tests fail",
      expected: `"${step.run}" exits with code 0`,
      actual: [`It ${describeExit(command.exit)}`, error].filter(Boolean).join(": "),
      log: lastLines(output, shownLines),
      error,
      stack: lastLines(output, 200),
    },
  ];
};

function ofTest(test: ReadTest): TestFailure {
  const report = test.report.filter((line) => line !== "");
  const message = shorten(oneLine(test.message ?? messageIn(report)), 300);
  return {
    kind: "test-failure",
    key: test.key,
    title: test.title ? `A test fails: ${test.name}` : `Tests cannot run: ${test.name}`,
    expected: test.title ? "The test passes" : "The tests run",
    actual: message || "It fails",
    log: report.slice(0, shownLines).join("\n") || undefined,
    error: message || undefined,
    stack: (test.stack ?? report).join("\n"),
    test,
  };
}

/** From the line that names the error, or else from the first, up to an excerpt of the source or the stack. */
function messageIn(report: string[]): string {
  const named = report.findIndex((line) => /^\s*(\w*Error\b[^:]*|panic): /.test(line));
  const lines = report.slice(Math.max(0, named)).slice(0, 6);
  const end = lines.findIndex((line) => /^\s*(at |[❯›] |goroutine |(> )?\d+ ?\|)/.test(line));
  return lines.slice(0, end < 0 ? undefined : end).join(" ");
}
