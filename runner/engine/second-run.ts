import type { Config } from "../../crds/config.ts";
import { merge } from "../../crds/config-file.ts";
import type { Report } from "../../crds/report.ts";
import type { Agents } from "../agents/agents.ts";
import { withRememberedSetup } from "../memory/setup.ts";
import type { RunEnvironment } from "./context.ts";
import type { Started } from "./start/start-up.ts";
import type { Trial } from "./trial.ts";

interface FirstRun {
  trial: Trial;
  started: Started;
  agents?: Agents;
  report: Report;
}

/** A run that started nothing is made again: with the remembered set-up, or else with one that a model works out. */
export async function withSecondRun(
  { trial, started: { context, specs }, agents, report }: FirstRun,
  run: (environment: RunEnvironment, trial: Trial) => Promise<Report>,
): Promise<Report> {
  // This is the second run already.
  if (trial.underlay) return report;
  const again = { ...trial, afterwards: undefined, memory: trial.memory && { ...trial.memory, setup: undefined } };
  const recalled = await withRememberedSetup(context, specs, report, (elsewhere, underlay) =>
    run(elsewhere, { ...again, underlay }),
  );
  const rescued = await agents?.rescue(recalled, (elsewhere, config) => {
    const overlay = merge(trial.overlay, config) as Config;
    return run(elsewhere, { ...again, overlay, replacement: undefined, earlier: [], agents: undefined });
  });
  return rescued ?? recalled;
}
