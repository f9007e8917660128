import { type Config, defaultTimeouts } from "../../crds/config.ts";
import type { SideRole } from "../../crds/report.ts";
import { RunError } from "../../crds/verdict.ts";
import { parseDuration } from "../../lib/duration.ts";
import { layerMocks } from "../explorers/workflow.ts";
import type { Configs } from "../project/configs.ts";
import type { ServiceSpec, Stage } from "../project/services.ts";
import type { Sources } from "../project/source.ts";
import { Side, type Startup, type Timeouts } from "../side/side.ts";
import { onBothSides, type RunEnvironment } from "./context.ts";

export function timeoutsOf(config: Config): Timeouts {
  const { build, start, step } = { ...defaultTimeouts, ...config.timeouts };
  return { buildMs: parseDuration(build), startMs: parseDuration(start), stepMs: parseDuration(step) };
}

/** Gives each side a place and its source. No branch code has run when this returns. */
export async function createSides(
  { sandbox }: RunEnvironment,
  project: { sources: Sources; configs: Configs; specs: Record<SideRole, ServiceSpec[]> },
  onStage: (role: SideRole, stage: Stage) => void,
): Promise<Record<SideRole, Side>> {
  const { sources, configs, specs } = project;
  const hosts = await onBothSides((role) => sandbox.ensureSide(role, specs[role]));
  const downloads = {
    registries: needsDownloads([...specs.head, ...specs.base]) ? await sandbox.registries(hosts.base) : [],
    adminHosts: sandbox.downloadHosts,
    configHosts: configs.trusted.downloads ?? [],
  };
  return onBothSides((role) =>
    Side.create({
      name: role,
      host: hosts[role],
      isolated: sandbox.isolation.isolated,
      source: sources[role],
      specs: specs[role],
      mocks: layerMocks(configs.base.mocks, configs.head.mocks),
      downloads,
      timeouts: timeoutsOf(configs.base),
      onStage: (stage) => onStage(role, stage),
    }),
  );
}

export const needsDownloads = (specs: ServiceSpec[]): boolean =>
  specs.some(({ commands }) => commands.install || commands.build);

/** A build that failed while downloads were out of order says nothing about the commit. */
export async function bringUp(side: Side, from?: Stage): Promise<Startup> {
  const startup = await side.bringUp(from);
  const isOutage = ({ outcome, status = 0 }: Startup["calls"][number]) =>
    outcome === "download-failed" || (outcome === "downloaded" && (status >= 500 || status === 429));
  const lastOfEach = new Map(startup.calls.map((call) => [`${call.host} ${call.request}`, call]));
  const outage = [...lastOfEach.values()].find(isOutage);
  if (outage && (startup.failure?.stage === "install" || startup.failure?.stage === "build")) {
    throw new RunError(
      "SandboxLost",
      `A download from ${outage.host} failed: ${outage.detail ?? `status ${outage.status}`}`,
    );
  }
  return startup;
}
