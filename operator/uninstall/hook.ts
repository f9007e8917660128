import { setTimeout as sleep } from "node:timers/promises";
import { createLogger } from "../../lib/log.ts";
import { Redactor } from "../../lib/redact.ts";
import { type Basics, prepare } from "../start/assemble.ts";

/** Runs one of the chart's pre-delete Jobs, and exits. */
export async function runHook(work: (basics: Basics) => Promise<void>): Promise<never> {
  const redactor = new Redactor();
  const log = createLogger("uninstall", redactor);
  try {
    await work(await prepare(log, redactor));
    process.exit(0);
  } catch (err) {
    log.fatal({ err }, "Could not clean up. `helm uninstall --no-hooks` skips this step");
    process.exit(1);
  }
}

export async function holdsWithin(limitMs: number, holds: () => boolean | Promise<boolean>): Promise<boolean> {
  for (const deadline = Date.now() + limitMs; Date.now() < deadline; await sleep(500)) if (await holds()) return true;
  return false;
}
