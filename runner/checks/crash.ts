import { describeExit } from "../supervisor/client.ts";
import type { Check } from "./failure.ts";
import { errorLine, lastLines, normaliseError } from "./normalise.ts";

const withError = (sentence: string, error: string | undefined) => (error ? `${sentence}: ${error}` : sentence);

export const serverCrash: Check = ({ outages, log }) =>
  outages.map(({ service, exit }) => {
    const error = errorLine(log);
    return {
      kind: "crash",
      key: `${service} ${normaliseError(error ?? "")}`,
      title: withError(`The ${service} service crashes`, error),
      expected: "The server keeps running",
      actual: withError(exit ? `It ${describeExit(exit)}` : "It stopped listening", error),
      log: lastLines(log),
      error,
      stack: lastLines(log, 200),
    };
  });

export const uncaught = /^\s+at .+:\d+:\d+\)?$|^Traceback \(most recent call last\)|^goroutine \d+ \[running\]/m;

/** A command may fail on purpose. Dying of a signal or with a stack trace is different. */
export const commandCrash: Check = ({ step, command }) => {
  if (!("run" in step) || step.tests || !command?.exit) return [];
  const wanted = step.expect?.exitCode ?? 0;
  if (command.exit.code === wanted) return [];
  const { exit, stderr } = command;
  // Node prints a stack for a script that is not there, but nothing ran that could crash.
  if (stderr.includes("requireStack: []")) return [];
  const signalled = exit.code === null || [134, 139].includes(exit.code);
  if (!signalled && (exit.code === 0 || !uncaught.test(stderr.slice(-20_000)))) return [];
  const error = errorLine(stderr);
  return [
    {
      kind: "crash",
      key: `${step.run} ${normaliseError(error ?? "")}`,
      title: withError("A command crashes", error),
      expected: wanted === "any" ? "It ends with a result or an error message" : `It exits with code ${wanted}`,
      actual: withError(`It ${describeExit(exit)}`, error),
      log: lastLines(stderr),
      error,
      stack: lastLines(stderr, 200),
    },
  ];
};
