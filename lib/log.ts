import { type Logger, pino } from "pino";
import type { Redactor } from "./redact.ts";

export type { Logger };

/** JSON lines on standard output, at the level that TRIALRUN_LOG_LEVEL names. */
export function createLogger(name: string, redactor: Redactor): Logger {
  return pino({
    name,
    level: process.env.TRIALRUN_LOG_LEVEL ?? "info",
    hooks: { streamWrite: (line) => redactor.redact(line) },
  });
}
