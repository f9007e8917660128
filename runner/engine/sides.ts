import { type Config, defaultTimeouts } from "../../crds/config.ts";
import type { SideRole } from "../../crds/report.ts";
import { RunError } from "../../crds/verdict.ts";
import { parseDuration } from "../../lib/duration.ts";
import { lastLines } from "../checks/normalise.ts";
import { layerMocks } from "../explorers/workflow.ts";
import type { DownloadGrant } from "../gateway/protocol.ts";
import type { Configs } from "../project/configs.ts";
import { missingProgramCode } from "../project/presets/preset.ts";
import type { ServiceSpec, Stage } from "../project/services.ts";
import type { Sources } from "../project/source.ts";
import type { Sandbox, SideHost } from "../sandbox/sandbox.ts";
import type { StageFailure } from "../side/service.ts";
import { Side, type Startup, type Timeouts } from "../side/side.ts";
import { stockCdn } from "./cdn-stock.ts";
import { onBothSides, type RunEnvironment } from "./context.ts";

export function timeoutsOf(config: Pick<Config, "timeouts">): Timeouts {
  const { build, start, step, shrink, explore, test } = { ...defaultTimeouts, ...config.timeouts };
  return {
    buildMs: parseDuration(build),
    startMs: parseDuration(start),
    stepMs: parseDuration(step),
    shrinkMs: parseDuration(shrink),
    exploreMs: parseDuration(explore),
    testMs: parseDuration(test),
  };
}

/** Gives each side a place and its source. No branch code has run when this returns. */
export async function createSides(
  { sandbox }: RunEnvironment,
  project: { sources: Sources; configs: Configs; specs: Record<SideRole, ServiceSpec[]> },
  onStage: (role: SideRole, stage: Stage) => void,
): Promise<Record<SideRole, Side>> {
  const { sources, configs, specs } = project;
  // A side with less CPU or memory would lose races and deadlines that the other wins.
  const equalised = (spec: ServiceSpec) => ({
    ...spec,
    resources: (specs.head.find(({ name }) => name === spec.name) ?? spec).resources,
  });
  const hosts = await onBothSides((role) => sandbox.ensureSide(role, specs[role].map(equalised)));
  const downloads = await grantDownloads(sandbox, hosts.base, [...specs.head, ...specs.base], configs.trusted);
  await stockCdn(sandbox, hosts.base, { sources: [sources.base, sources.head], specs: specs.head, downloads });
  return onBothSides((role) =>
    Side.create({
      name: role,
      host: hosts[role],
      isolated: sandbox.isolation.isolated,
      source: sources[role],
      specs: specs[role],
      mocks: layerMocks(configs.base.mocks, configs.head.mocks),
      downloads,
      decoys: decoysOf([configs.base, configs.head], [...specs.base, ...specs.head]),
      timeouts: timeoutsOf(configs.base),
      onStage: (stage) => onStage(role, stage),
    }),
  );
}

export function decoysOf(configs: Pick<Config, "decoys">[], specs: ServiceSpec[]): string[] {
  return [...new Set([...configs, ...specs].flatMap(({ decoys = [] }) => decoys))];
}

/** `host` and `config` are the trusted side's. */
export async function grantDownloads(
  sandbox: Sandbox,
  host: SideHost,
  specs: ServiceSpec[],
  config: Config,
): Promise<DownloadGrant> {
  const builds = specs.some(({ commands }) => commands.install || commands.build);
  return {
    registries: builds ? await sandbox.registries(host) : [],
    adminHosts: sandbox.downloadHosts,
    configHosts: config.downloads ?? [],
  };
}

/** A preset runs none of the commit's code but its seed. */
function refusePresetFailure(side: Side, { service, stage, what, log }: StageFailure): void {
  const preset = side.service(service)?.spec.preset;
  if (!preset || stage === "seed") return;
  const reason = what.includes(`code ${missingProgramCode} `) ? "MissingTool" : "PresetFailed";
  throw new RunError(reason, `The ${preset} preset of the service ${service} ${what}: ${lastLines(log, 5)}`);
}

/** A build that failed while downloads were out of order says nothing about the commit. */
export async function bringUp(side: Side, from?: Stage): Promise<Startup> {
  const startup = await side.bringUp(from);
  if (startup.failure) refusePresetFailure(side, startup.failure);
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
