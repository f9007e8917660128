import ora from "ora";
import { oneLine, shorten } from "../lib/text.ts";
import type { ProgressEvent } from "../runner/engine/context.ts";

export interface ProgressDisplay {
  show(event: ProgressEvent): void;
  warn(message: string): void;
  stop(): void;
}

const tidy = (message: string) => shorten(oneLine(message), 160);

/** On standard error: a spinner on a terminal, and plain lines in a log. */
export function createProgressDisplay(): ProgressDisplay {
  const { isTTY, columns } = process.stderr;
  return isTTY && columns > 0 && !process.env.CI ? spinnerDisplay() : plainDisplay();
}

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
  const marks = { doing: "·", done: "✓", failed: "✗" };
  return {
    show: ({ state, message }) => console.error(`${marks[state]} ${tidy(message)}`),
    warn: (message) => console.error(`! ${message}`),
    stop: () => {},
  };
}
