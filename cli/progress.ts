import ora from "ora";
import { oneLine, shorten } from "../lib/text.ts";
import { progressMarks as marks, type ProgressEvent } from "../runner/engine/context.ts";

export interface ProgressDisplay {
  show(event: ProgressEvent): void;
  warn(message: string): void;
  stop(): void;
}

export const stateOfMark = (line: string): ProgressEvent["state"] =>
  line.startsWith(marks.done) ? "done" : line.startsWith(marks.failed) ? "failed" : "doing";

const tidy = (message: string) => shorten(oneLine(message), 160);

/** On standard error: a spinner on a terminal, and plain lines in a log. */
export function createProgressDisplay(): ProgressDisplay {
  const { isTTY, columns } = process.stderr;
  return isTTY && columns > 0 && !process.env.CI ? spinnerDisplay() : plainDisplay();
}

/** Warnings alone, for a reader that pays for every line. */
export const quietDisplay: ProgressDisplay = { ...plainDisplay(), show: () => {} };

function spinnerDisplay(): ProgressDisplay {
  const spinner = ora({ discardStdin: false });
  const actions = { doing: "start", done: "succeed", failed: "fail" } as const;
  return {
    show: ({ state, message }) => void spinner[actions[state]](tidy(message)),
    warn: (message) => void spinner.warn(message),
    stop: () => void spinner.stop(),
  };
}

function plainDisplay(): ProgressDisplay {
  return {
    show: ({ state, message }) => console.error(`${marks[state]} ${tidy(message)}`),
    warn: (message) => console.error(`! ${message}`),
    stop: () => {},
  };
}
