import type { Socket } from "node:net";
import { isDeepStrictEqual } from "node:util";
import type { Mocks } from "../../crds/mock.ts";
import { type Call, type DownloadGrant, isDownloadOutage, type Mail, type Span } from "../gateway/protocol.ts";
import type { ServiceSpec, Stage } from "../project/services.ts";
import type { Source } from "../project/source.ts";
import type { SideHost } from "../sandbox/sandbox.ts";
import type { Output } from "../supervisor/client.ts";
import { BoundedLog } from "./bounded-log.ts";
import { CallTally } from "./call-tally.ts";
import { blankSnapshotOf, layData, packData } from "./carry-data.ts";
import { decoyFile, standardDecoy } from "./decoys.ts";
import { downloadEnv } from "./environment.ts";
import { furnish } from "./furnish.ts";
import type { KeptBuild } from "./kept-build.ts";
import type { KeptInstall } from "./kept-install.ts";
import type { Env } from "./layer-env.ts";
import type { Outage, Service, StageFailure } from "./service.ts";

export interface Timeouts {
  buildMs: number;
  startMs: number;
  stepMs: number;
  shrinkMs: number;
  exploreMs: number;
  testMs: number;
}

export interface SideSetup {
  name: string;
  host: SideHost;
  isolated: boolean;
  source: Source;
  specs: ServiceSpec[];
  /** For while it builds and first starts. */
  mocks: Mocks;
  downloads: DownloadGrant;
  /** Variables to fill with decoys, besides the standard one. */
  decoys: string[];
  timeouts: Timeouts;
  /** Only ever base's. */
  keptBuild?: KeptBuild;
  keptInstall?: KeptInstall;
  onStage(stage: Stage): void;
  onOutput?(text: string): void;
}

export interface SideActivity {
  outages: Outage[];
  /** What the servers printed. */
  output: Output[];
  calls: Call[];
  spans: Span[];
}

export interface Startup {
  failure?: StageFailure;
  calls: Call[];
}

export type SideNetwork = Pick<Side, "connect" | "isOwnHost">;

/** Time to write data out before a snapshot is taken. */
const shutdownMs = 3000;
const loopbackHost = /^(localhost|.*\.localhost|127\.0\.0\.1|0\.0\.0\.0|\[?[0:]+1\]?)$/;

/** A copy of the whole app at one commit. */
export class Side {
  readonly name: string;
  readonly log: BoundedLog;
  readonly tally = new CallTally();
  /** The variables and the file that hold decoys. */
  readonly decoys: string[];
  /** May be raised for a side that has proved slow, not stuck. */
  startMs: number;
  readonly #setup: SideSetup;
  #services: Service[] = [];
  readonly #snapshots = new Set<string>();
  /** Services that lose what their seed made with each restart. */
  readonly #seededInMemory = new Set<Service>();
  /** Read from the gateway, and not yet given to a caller. */
  #heldCalls: Call[] = [];
  /** Set while the side runs on data that no step has touched. */
  #freshWith: Mocks | undefined;
  /** What it was last reset with. */
  #setting: { mocks: Mocks; flags: Env } = { mocks: {}, flags: {} };

  private constructor(setup: SideSetup) {
    this.name = setup.name;
    this.log = new BoundedLog(setup.onOutput);
    this.decoys = [...new Set([...setup.decoys, standardDecoy, decoyFile])];
    this.startMs = setup.timeouts.startMs;
    this.#setup = setup;
  }

  static async create(setup: SideSetup): Promise<Side> {
    const { host } = setup;
    const side = new Side(setup);
    const names = setup.specs.flatMap(({ name, aliases = [] }) =>
      [...aliases, name].map((alias) => [alias.toLowerCase(), host.services.get(name)?.address]),
    );
    await host.gateway.setAddresses(Object.fromEntries(names));
    await host.gateway.setDecoys(side.decoys);
    side.#services = await furnish(setup, side.decoys, side.log);
    await side.#snapshot("install");
    return side;
  }

  /** The same app in another place, not yet up. It shares no build, and its output goes to its own log alone. */
  async twin(name: string, host: SideHost, source = this.#setup.source): Promise<Side> {
    const own = {
      name,
      host,
      source,
      keptBuild: undefined,
      keptInstall: undefined,
      onStage: () => {},
      onOutput: undefined,
    };
    const twin = await Side.create({ ...this.#setup, ...own });
    twin.startMs = this.startMs;
    return twin;
  }

  /** Brings the side up from fresh files. With `from`, it keeps what the stages before that one made. */
  async bringUp(from: Stage = "install"): Promise<Startup> {
    const startup = await this.#bringUp(from);
    // What was kept may have spoilt, as when the machine's libraries have changed.
    return startup.failure && this.isFromCache ? this.bringUpUncached() : startup;
  }

  get isFromCache(): boolean {
    return Boolean(this.#setup.keptBuild?.wasLaid || this.#setup.keptInstall?.wasLaid);
  }

  /** Runs every command itself. What it then makes replaces what was kept. */
  bringUpUncached(): Promise<Startup> {
    this.#setup.keptBuild?.disown();
    this.#setup.keptInstall?.disown();
    return this.#bringUp("install");
  }

  async #bringUp(from: Stage): Promise<Startup> {
    const phases = ["install", "build", "launch"] as const;
    const { host, mocks, keptBuild } = this.#setup;
    const wanted = from === "install" || from === "build" ? from : "launch";
    const first = this.#snapshots.has(wanted) ? wanted : "install";
    await this.#restore(() => first);
    await host.gateway.setMocks(mocks);
    const isKept = first === "install" && (await keptBuild?.lay(this.#services));
    for (const phase of phases.slice(phases.indexOf(isKept ? "launch" : first))) {
      if (phase !== first) await this.#snapshot(phase);
      if (phase === "launch" && phase !== first && keptBuild && (await this.#downloadsWereWhole()))
        await keptBuild.keep(this.#services);
      const failure = phase === "launch" ? await this.#launch() : await this.#make(phase);
      if (failure) return { failure, calls: await this.#readCalls() };
    }
    return { calls: await this.#readCalls() };
  }

  /** Fresh data, fresh processes and these mocks, and a workflow's own variables. */
  async reset(mocks: Mocks, flags: Env = {}): Promise<Startup> {
    const isFresh = isDeepStrictEqual([this.#freshWith, {}], [mocks, flags]);
    this.#freshWith = undefined;
    this.#setting = { mocks, flags };
    if (isFresh) return { calls: [] };
    await this.#restore(() => "data", flags);
    await this.observe();
    await this.#setup.host.gateway.setMocks(mocks);
    return { failure: await this.#start(), calls: await this.#readCalls() };
  }

  /**
   * Comes up on the data of `former`, as a new release would. A side that takes over from itself goes the same way, and
   * so vouches that the data survives the move.
   */
  async takeOver(former: Side): Promise<{ notUpgraded?: StageFailure; blocked?: string }> {
    const { mocks, flags } = former.#setting;
    await former.stop(shutdownMs);
    const data = await packData(former.#services);
    if (typeof data === "string") return { blocked: data };
    await this.#restore(blankSnapshotOf, flags);
    await layData(data, this.#services);
    await this.observe();
    await this.#setup.host.gateway.setMocks(mocks);
    const launch = async (service: Service) => (await this.#runStage(service, "migrate")) ?? this.#startSeeded(service);
    const unbuilt = this.#migratesInBuild ? await this.#make("build") : undefined;
    return { notUpgraded: unbuilt ?? (await this.#each(launch)) };
  }

  /** Makes the data anew, so that what a seed picks at random shows as noise. */
  async reseed(): Promise<void> {
    if (this.#preparesData) await this.bringUp("migrate");
  }

  async stop(graceMs = 0): Promise<void> {
    this.#freshWith = undefined;
    for (const service of this.#services.toReversed()) await service.stop(graceMs);
  }

  /** What happened since this was last asked. */
  async observe(): Promise<SideActivity> {
    const outages = await Promise.all(this.#services.map((service) => service.outage()));
    const [output, calls, spans] = await Promise.all([
      Promise.all(this.#services.map((service) => service.readOutput())),
      this.#readCalls(),
      this.#setup.host.gateway.readSpans(),
    ]);
    return { outages: outages.filter((outage) => outage !== undefined), output: output.flat(), calls, spans };
  }

  readMail(): Promise<Mail[]> {
    return this.#setup.host.gateway.readMail();
  }

  get services(): Service[] {
    return this.#services;
  }

  service(name?: string): Service | undefined {
    return this.#services.find(({ spec }) =>
      name === undefined ? spec.isMain : spec.name === name || spec.aliases?.includes(name),
    );
  }

  isOwnHost(host: string): boolean {
    return loopbackHost.test(host) || this.service(host) !== undefined;
  }

  /** The network as the browser and requests see it: this side's services, and the gateway for all else. */
  async connect(host: string, port: number): Promise<Socket | undefined> {
    if (!this.isOwnHost(host)) return this.#setup.host.gateway.tunnel();
    const named = this.service(host);
    const candidates = named ? [named] : this.#services;
    const declared =
      candidates.find(({ spec }) => !named && spec.publish?.[port]) ??
      candidates.find((service) => service.spec.listens && service.publicPort === port);
    if (declared) return declared.connect(port);
    // Only ports that the side's own processes hold: without isolation, the rest of localhost is the user's.
    for (const service of candidates) {
      if ((await service.supervisor.listeningPorts()).includes(port)) return service.connect(port);
    }
    return undefined;
  }

  get #preparesData(): boolean {
    return this.#services.some(({ spec }) => spec.preset || spec.commands.migrate || spec.commands.seed);
  }

  /** With no command that migrates, a build that has a database may be what does. */
  get #migratesInBuild(): boolean {
    const specs = this.#services.map(({ spec }) => spec);
    const hasDatabase = ({ needs }: ServiceSpec) => needs.some((name) => this.service(name)?.spec.preset);
    return (
      !specs.some(({ commands }) => commands.migrate) && specs.some((one) => one.commands.build && hasDatabase(one))
    );
  }

  /** A build may use the presets that its service needs. */
  async #make(stage: "install" | "build"): Promise<StageFailure | undefined> {
    const { host, downloads } = this.#setup;
    await host.gateway.openDownloads(downloads);
    const needed = this.#services.flatMap(({ spec }) => (stage === "build" && spec.commands.build ? spec.needs : []));
    const keptInstall = stage === "install" ? this.#setup.keptInstall : undefined;
    const failure = await this.#each(async (service) => {
      if (service.spec.preset && needed.includes(service.spec.name)) return this.#startOne(service);
      if (await keptInstall?.lay(service, this.#services)) return undefined;
      const failed = await this.#runStage(service, stage, downloadEnv(downloads.registries, host.proxyUrl));
      if (!failed && keptInstall && (await this.#downloadsWereWhole())) await keptInstall.keep(service);
      return failed;
    });
    await host.gateway.shutDownloads();
    for (const service of this.#services) if (service.spec.preset) await service.stop(shutdownMs);
    return failure;
  }

  async #launch(): Promise<StageFailure | undefined> {
    if (this.#preparesData) {
      const failure = await this.#each(
        async (service) =>
          (await this.#runStage(service, "migrate")) ??
          (await this.#startOne(service)) ??
          (await this.#firstSeed(service)),
      );
      if (failure) return failure;
      await this.stop(shutdownMs);
    }
    await this.#snapshot("data");
    const failure = await this.#start();
    this.#freshWith = failure ? undefined : this.#setup.mocks;
    return failure;
  }

  async #firstSeed(service: Service): Promise<StageFailure | undefined> {
    if (!service.spec.commands.seed) return undefined;
    await this.#snapshot("unseeded");
    const failure = await this.#runStage(service, "seed");
    const changedNoData = (await this.#snapshot("seeded")) === 0;
    if (service.spec.seedEachTime ?? changedNoData) this.#seededInMemory.add(service);
    return failure;
  }

  #start(): Promise<StageFailure | undefined> {
    return this.#each((service) => this.#startSeeded(service));
  }

  async #startSeeded(service: Service): Promise<StageFailure | undefined> {
    const failure = await this.#startOne(service);
    return failure ?? (this.#seededInMemory.has(service) ? this.#runStage(service, "seed") : undefined);
  }

  #startOne(service: Service): Promise<StageFailure | undefined> {
    if (service.spec.commands.start) this.#setup.onStage("start");
    return service.start(this.startMs);
  }

  #runStage(service: Service, stage: Stage, env?: Record<string, string>): Promise<StageFailure | undefined> {
    if (service.spec.commands[stage]) this.#setup.onStage(stage);
    return service.runStage(stage, this.#setup.timeouts.buildMs, env);
  }

  /** In start order, up to the first failure. */
  async #each(act: (service: Service) => Promise<StageFailure | undefined>): Promise<StageFailure | undefined> {
    for (const service of this.#services) {
      const failure = await act(service);
      if (failure) return failure;
    }
    return undefined;
  }

  /** Returns how many files had changed, logs aside. A phase's snapshot is named for the phase that starts from it. */
  async #snapshot(name: string): Promise<number> {
    let changed = 0;
    this.#snapshots.add(name);
    for (const { supervisor } of this.#services) changed += await supervisor.snapshot(name);
    return changed;
  }

  async #restore(snapshotOf: (service: Service) => string, flags: Env = {}): Promise<void> {
    await this.stop();
    for (const service of this.#services) {
      await service.supervisor.restore(snapshotOf(service));
      service.flags = flags;
    }
  }

  /** An installer may pass over an optional package that it could not get, and then nothing is fit to keep. */
  async #downloadsWereWhole(): Promise<boolean> {
    this.#heldCalls = this.#heldCalls.concat(await this.#setup.host.gateway.readCalls());
    return !this.#heldCalls.some(isDownloadOutage);
  }

  async #readCalls(): Promise<Call[]> {
    const calls = [...this.#heldCalls.splice(0), ...(await this.#setup.host.gateway.readCalls())];
    this.tally.add(calls);
    return calls;
  }
}
