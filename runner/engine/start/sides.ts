import { type Config, defaultTimeouts } from "../../../crds/config.ts";
import type { SideRole } from "../../../crds/report.ts";
import { parseDuration } from "../../../lib/duration.ts";
import { mocksOfBoth } from "../../explorers/workflow.ts";
import type { DownloadGrant } from "../../gateway/protocol.ts";
import { settleImages } from "../../images/settle.ts";
import type { Configs } from "../../project/configs.ts";
import type { ServiceSpec, Stage } from "../../project/services.ts";
import type { Sources } from "../../project/source.ts";
import { resolveServices } from "../../project/stack.ts";
import type { Sandbox, SideHost } from "../../sandbox/sandbox.ts";
import { KeptBuild } from "../../side/kept-build.ts";
import { KeptInstall } from "../../side/kept-install.ts";
import { Shelf } from "../../side/shelf.ts";
import { Side, type SideSetup, type Timeouts } from "../../side/side.ts";
import { alone, isAlone } from "../alone.ts";
import { onBothSides, type RunEnvironment, sideRoles } from "../context.ts";
import { stockCdn } from "./cdn-stock.ts";
import { buildImages } from "./image-builds.ts";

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

export interface Project {
  sources: Sources;
  configs: Configs;
  specs: Record<SideRole, ServiceSpec[]>;
}

export interface Sides {
  sides: Record<SideRole, Side>;
  /** Those that are only the builder of an image that failed to build. */
  unbuilt: SideRole[];
  notes(): string[];
}

/** Gives each side its images, a place and its source. No branch code has run in a place when this returns. */
export async function createSides(
  environment: RunEnvironment,
  project: Project,
  onStage: (role: SideRole, stage: Stage) => void,
): Promise<Sides> {
  const { sandbox } = environment;
  const { sources, configs, specs } = project;
  const setupOf = (role: SideRole) => ({
    isolated: sandbox.isolation.isolated,
    source: sources[role],
    mocks: mocksOfBoth(configs),
    decoys: decoysOf([configs.base, configs.head], [...specs.base, ...specs.head]),
    timeouts: timeoutsOf(configs.base),
    onStage: (stage: Stage) => onStage(role, stage),
    onOutput: (text: string) => environment.output?.(role, text),
  });
  if (isAlone(sources)) {
    const side = await placeAlone(sandbox, configs.head, specs.head, { ...setupOf("head"), name: "head" });
    return { sides: alone(side), unbuilt: [], notes: () => [] };
  }
  const builds = await buildImages(environment, project, setupOf);
  const { head: headBuilder, base: baseBuilder } = builds.standIns;
  const unbuilt = sideRoles.filter((role) => builds.standIns[role]);
  if (headBuilder && baseBuilder)
    return { sides: { head: headBuilder, base: baseBuilder }, unbuilt, notes: () => builds.notes };
  const placed = sideRoles.filter((role) => !unbuilt.includes(role));
  await Promise.all(placed.map((role) => settleImages(environment, specs[role], sources[role], configs.base)));

  const place = (role: SideRole) => sandbox.ensureSide(role, equalised(specs[role], specs.head));
  const placing = (role: SideRole) => (placed.includes(role) ? place(role) : undefined);
  const [hosts, downloads] = await Promise.all([
    onBothSides(async (role) => placing(role)),
    grantDownloads(sandbox, placing("base"), [...specs.head, ...specs.base], configs.trusted),
  ]);
  if (hosts.base)
    await stockCdn(sandbox, hosts.base, { sources: [sources.base, sources.head], specs: specs.head, downloads });
  const { mocks, decoys } = setupOf("base");
  const shelf = sandbox.cache && new Shelf(sandbox.cache, [mocks, decoys, downloads]);
  const keptBuild = shelf && new KeptBuild(shelf, sources.base);
  const keptInstalls = shelf && {
    head: new KeptInstall(shelf, sources.head, { mayKeep: false }),
    base: new KeptInstall(shelf, sources.base, { mayKeep: true }),
  };
  const sides = await onBothSides(
    async (role) =>
      builds.standIns[role] ??
      Side.create({
        ...setupOf(role),
        name: role,
        host: await place(role),
        specs: specs[role],
        downloads,
        keptInstall: keptInstalls?.[role],
        ...(role === "base" && { keptBuild }),
      }),
  );
  const ofPlaces = [...(hosts.head?.services.values() ?? [])].flatMap(({ note }) => note ?? []);
  const notes = () => [
    ...builds.notes,
    ...ofPlaces,
    ...(keptBuild?.wasLaid ? ["Base's build came from the cache."] : []),
    ...(keptInstalls?.head.wasLaid ? ["Head's dependencies came from the cache, as base installed them."] : []),
  ];
  return { sides, unbuilt, notes };
}

/** A side with less CPU or memory than head would lose races and deadlines that head wins. */
export const equalised = (specs: ServiceSpec[], onHead: ServiceSpec[]): ServiceSpec[] =>
  specs.map((spec) => ({ ...spec, resources: (onHead.find(({ name }) => name === spec.name) ?? spec).resources }));

/** A side that has no other to be compared with. Its own config is the trusted one. */
export async function createLoneSide(
  sandbox: Sandbox,
  config: Config,
  setup: Pick<SideSetup, "name" | "source" | "mocks" | "timeouts">,
): Promise<Side> {
  const specs = await resolveServices(config, setup.source, sandbox.abilities);
  return placeAlone(sandbox, config, specs, { ...setup, onStage: () => {} });
}

async function placeAlone(
  sandbox: Sandbox,
  config: Config,
  specs: ServiceSpec[],
  setup: Omit<SideSetup, "host" | "specs" | "downloads" | "isolated" | "decoys">,
): Promise<Side> {
  const placing = sandbox.ensureSide(setup.name, specs);
  const [host, downloads] = await Promise.all([placing, grantDownloads(sandbox, placing, specs, config)]);
  await stockCdn(sandbox, host, { sources: [setup.source], specs, downloads });
  const { isolated } = sandbox.isolation;
  return Side.create({ ...setup, host, specs, downloads, isolated, decoys: decoysOf([config], specs) });
}

function decoysOf(configs: Pick<Config, "decoys">[], specs: ServiceSpec[]): string[] {
  return [...new Set([...configs, ...specs].flatMap(({ decoys = [] }) => decoys))];
}

/** `host` and `config` are the trusted side's. */
async function grantDownloads(
  sandbox: Sandbox,
  host: Promise<SideHost> | undefined,
  specs: ServiceSpec[],
  config: Config,
): Promise<DownloadGrant> {
  const builds = specs.some(({ commands }) => commands.install || commands.build);
  return {
    registries: builds && host ? await sandbox.registries(host) : [],
    adminHosts: sandbox.downloadHosts,
    configHosts: config.downloads ?? [],
    mirrors: sandbox.packageMirrors,
  };
}
