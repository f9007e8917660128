import type { Socket } from "node:net";
import { isDeepStrictEqual } from "node:util";
import type { Mocks } from "../../crds/mock.ts";
import { RunError } from "../../crds/verdict.ts";
import type { Call, DownloadGrant, Mail, Span } from "../gateway/protocol.ts";
import type { ServiceSpec, Stage } from "../project/services.ts";
import type { Source } from "../project/source.ts";
import { instrument } from "../reach/instrument.ts";
import type { SideHost } from "../sandbox/sandbox.ts";
import type { Output } from "../supervisor/client.ts";
import { BoundedLog } from "./bounded-log.ts";
import { CallTally } from "./call-tally.ts";
import { decoyEnv, decoyFile, plantDecoyFile, standardDecoy } from "./decoys.ts";
import {
  caFile,
  downloadEnv,
  type Env,
  npmSettings,
  npmSettingsFile,
  proxyEnv,
  runtimeEnv,
  telemetryEnv,
} from "./environment.ts";
import { javaTrustFile, javaTrustStore } from "./java-trust.ts";
import { type Outage, Service, type StageFailure } from "./service.ts";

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
  onStage(stage: Stage): void;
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

/** Time to write data out before a snapshot is taken. */
const shutdownMs = 3000;
const loopbackHost = /^(localhost|.*\.localhost|127\.0\.0\.1|0\.0\.0\.0|\[?[0:]+1\]?)$/;

/** A copy of the whole app at one commit. */
export class Side {
  readonly name: string;
  readonly log = new BoundedLog();
  readonly tally = new CallTally();
  /** The variables and the file that hold decoys. */
  readonly decoys: string[];
  /** May be raised for a side that has proved slow, not stuck. */
  startMs: number;
  readonly #setup: SideSetup;
  #services: Service[] = [];
  /** Services that lose what their seed made with each restart. */
  readonly #seededInMemory = new Set<Service>();
  /** Set while the side runs on data that no step has touched. */
  #freshWith: Mocks | undefined;

  private constructor(setup: SideSetup) {
    this.name = setup.name;
    this.decoys = [...new Set([...setup.decoys, standardDecoy, decoyFile])];
    this.startMs = setup.timeouts.startMs;
    this.#setup = setup;
  }

  static async create(setup: SideSetup): Promise<Side> {
    const { host, specs, source, downloads } = setup;
    const side = new Side(setup);
    await host.gateway.setAddresses(
      Object.fromEntries([...host.services].map(([name, { address }]) => [name, address])),
    );
    await host.gateway.setDecoys(side.decoys);
    const certificate = await host.gateway.certificatePem();
    side.#services = await Promise.all(
      specs.map(async (spec) => {
        const place = host.services.get(spec.name);
        if (!place) throw new RunError("SandboxLost", `The sandbox has no place for the service ${spec.name}.`);
        await place.supervisor.uploadSource(source.tarball());
        await place.supervisor.uploadFile(caFile, certificate);
        await place.supervisor.uploadFile(javaTrustFile, javaTrustStore(certificate));
        await place.supervisor.uploadFile(npmSettingsFile, npmSettings(downloads.registries));
        await plantDecoyFile(place.supervisor, spec.dir);
        const env = {
          always: { ...decoyEnv(side.decoys), ...runtimeEnv(await place.supervisor.folders()), ...host.env },
          // Without DNS of its own, a side finds the gateway only as a proxy.
          afterBuild: setup.isolated ? {} : proxyEnv(host.proxyUrl),
          observed: { ...telemetryEnv, ...(await instrument(place.supervisor)) },
        };
        return new Service(spec, place, env, side.log);
      }),
    );
    await side.#snapshot("install");
    return side;
  }

  /** Brings the side up from fresh files. With `from`, it keeps what the stages before that one made. */
  async bringUp(from: Stage = "install"): Promise<Startup> {
    const phases = ["install", "build", "launch"] as const;
    const first = from === "install" || from === "build" ? from : "launch";
    await this.#restore(first);
    await this.#setup.host.gateway.setMocks(this.#setup.mocks);
    for (const phase of phases.slice(phases.indexOf(first))) {
      if (phase !== first) await this.#snapshot(phase);
      const failure = phase === "launch" ? await this.#launch() : await this.#make(phase);
      if (failure) return { failure, calls: await this.#readCalls() };
    }
    return { calls: await this.#readCalls() };
  }

  /** Fresh data, fresh processes and these mocks, and a workflow's own variables. */
  async reset(mocks: Mocks, flags: Env = {}): Promise<Startup> {
    const isFresh = isDeepStrictEqual([this.#freshWith, {}], [mocks, flags]);
    this.#freshWith = undefined;
    if (isFresh) return { calls: [] };
    await this.#restore("data", flags);
    await this.observe();
    await this.#setup.host.gateway.setMocks(mocks);
    return { failure: await this.#start(), calls: await this.#readCalls() };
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
    return this.#services.find(({ spec }) => (name === undefined ? spec.isMain : spec.name === name));
  }

  isOwnHost(host: string): boolean {
    return loopbackHost.test(host) || this.service(host) !== undefined;
  }

  /** The network as the browser and requests see it: this side's services, and the gateway for all else. */
  async connect(host: string, port: number): Promise<Socket | undefined> {
    if (!this.isOwnHost(host)) return this.#setup.host.gateway.tunnel();
    const named = this.service(host);
    const candidates = named ? [named] : this.#services;
    const declared = candidates.find((service) => service.spec.listens && service.publicPort === port);
    if (declared) return declared.connect(port);
    // Only ports that the side's own processes hold: without isolation, the rest of localhost is the user's.
    for (const service of candidates) {
      if ((await service.supervisor.listeningPorts()).includes(port)) return service.connect(port);
    }
    return undefined;
  }

  get #preparesData(): boolean {
    return this.#services.some(({ spec }) => spec.commands.migrate || spec.commands.seed);
  }

  async #make(stage: "install" | "build"): Promise<StageFailure | undefined> {
    const { host, downloads } = this.#setup;
    await host.gateway.openDownloads(downloads);
    const failure = await this.#each((service) =>
      this.#runStage(service, stage, downloadEnv(downloads.registries, host.proxyUrl)),
    );
    await host.gateway.shutDownloads();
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
    return this.#each(
      async (service) =>
        (await this.#startOne(service)) ??
        (this.#seededInMemory.has(service) ? this.#runStage(service, "seed") : undefined),
    );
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
    for (const { supervisor } of this.#services) changed += await supervisor.snapshot(name);
    return changed;
  }

  async #restore(name: string, flags: Env = {}): Promise<void> {
    await this.stop();
    for (const service of this.#services) {
      await service.supervisor.restore(name);
      service.flags = flags;
    }
  }

  async #readCalls(): Promise<Call[]> {
    const calls = await this.#setup.host.gateway.readCalls();
    this.tally.add(calls);
    return calls;
  }
}
