import { RunError } from "../crds/verdict.ts";

const stopSignals = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Turns Ctrl-C into a signal, so that a command can clean up. So too an error that nothing caught, unless `onUncaught` takes it. */
export function watchForStop(onUncaught?: (error: unknown) => void): { signal: AbortSignal; release(): void } {
  const stop = new AbortController();
  const interrupt = () => stop.abort(new RunError("Interrupted", "The run was stopped before it had a verdict."));
  for (const name of stopSignals) process.on(name, interrupt);
  // Node would exit with 1, which means a failed change, and leave the sides behind.
  const breakOff = onUncaught ?? ((error: unknown) => stop.abort(error));
  process.on("uncaughtException", breakOff);
  return {
    signal: stop.signal,
    release() {
      for (const name of stopSignals) process.off(name, interrupt);
      process.off("uncaughtException", breakOff);
    },
  };
}
