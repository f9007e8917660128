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

export const showsStack = (stderr: string): boolean => uncaught.test(stderr.slice(-20_000));

/** The error comes from a `throw`, a `raise` or a `panic` that someone wrote. */
export const isDeliberate = (stderr: string): boolean =>
  /^ +raise \w|\bthrow .*\n *\^|^Error: |^panic: (?!runtime error)/m.test(stderr.slice(-20_000));

/** A program that asks a question finds no terminal here, which is no fault of its own. */
const wantsTerminal = /^EOFError|termios\.error|Inappropriate ioctl|setRawMode is not a function|ExitPromptError/m;

/** The program and its script or module, without the arguments: one fault shows with many of them. */
function programIn(line: string): string {
  const words = line.trim().split(/\s+/, 20);
  const launches =
    /^(\w+=.*|timeout|\d+|env|node|npx|tsx|bun|npm|pnpm|yarn|uv|poetry|go|run|exec|(.*\/)?python[\d.]*|-.*)$/;
  return words.find((word) => !launches.test(word)) ?? line;
}

/** What an error quotes is often the input, so that a fault would have another text for each. */
const withoutInput = (error: string) => error.replace(/(?<=: )(["']).*\1$/, "INPUT");

/** A command may fail on purpose. Dying of a signal or with a stack trace is different. */
export const commandCrash: Check = ({ step, command }) => {
  if (!("run" in step) || step.tests || !command?.exit) return [];
  const wanted = step.expect?.exitCode ?? 0;
  if (command.exit.code === wanted) return [];
  const { exit, stderr } = command;
  // Node prints a stack for a script that is not there, but nothing ran that could crash.
  if (stderr.includes("requireStack: []")) return [];
  const signalled = exit.code === null || [134, 139].includes(exit.code);
  if (!signalled && (exit.code === 0 || !showsStack(stderr))) return [];
  if (wanted === "any" && wantsTerminal.test(stderr.slice(-20_000))) return [];
  const error = errorLine(stderr);
  return [
    {
      kind: "crash",
      key: `${programIn(step.run)} ${normaliseError(withoutInput(error ?? ""))}`,
      title: withError("A command crashes", error),
      expected: wanted === "any" ? "It ends with a result or an error message" : `It exits with code ${wanted}`,
      actual: withError(`It ${describeExit(exit)}`, error),
      log: lastLines(stderr),
      error,
      stack: lastLines(stderr, 200),
    },
  ];
};
