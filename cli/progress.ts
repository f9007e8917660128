import ora from "ora";
import { oneLine, shorten } from "../lib/text.ts";
import type { ProgressEvent } from "../runner/engine/context.ts";

export interface ProgressDisplay {
  show(event: ProgressEvent): void;
  warn(message: string): void;
  stop(): void;
}

/** On standard error: a spinner on a terminal, and plain lines in a log. */
export function createProgressDisplay(): ProgressDisplay {
  const spinner = ora({ discardStdin: false });
  return {
    show({ state, message }) {
      const text = shorten(oneLine(message), 160);
      if (state === "done") spinner.succeed(text);
      else if (state === "failed") spinner.fail(text);
      else spinner.start(text);
    },
    warn: (message) => void spinner.warn(message),
    stop: () => void spinner.stop(),
  };
}
