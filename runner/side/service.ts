import { readFile } from "node:fs/promises";
import { get } from "node:http";
import type { Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { formatDuration } from "../../lib/duration.ts";
import { oneLine, shorten } from "../../lib/text.ts";
import { bundlePath } from "../bundles.ts";
import type { ServiceSpec, Stage } from "../project/services.ts";
import type { ServiceHost } from "../sandbox/sandbox.ts";
import {
  type CommandResult,
  describeExit,
  type Output,
  type RemoteProcess,
  type SupervisorClient,
  textOf,
} from "../supervisor/client.ts";
import type { Exit } from "../supervisor/protocol.ts";
import type { BoundedLog } from "./bounded-log.ts";
import { fileServerFile } from "./environment.ts";
import { type Env, layerEnv } from "./layer-env.ts";
import { PortFinder } from "./port-finder.ts";

const pollMs = 25;
const commandPollMs = 100;
/** How often a server whose port stays closed is searched for another. */
const otherPortsMs = 400;
/** How long a server may be away, as when a file watcher restarts it. */
const comebackMs = 2000;

export interface StageFailure {
  service: string;
  stage: Stage;
  command: string;
  /** Follows the command in a sentence: "exited with code 1". */
  what: string;
  timedOut: boolean;
  log: string;
}

export interface Outage {
  service: string;
  /** Absent when the command lives on without its server. */
  exit?: Exit;
}

export interface ServiceEnv {
  always: Env;
  afterBuild: Env;
  /** For what the steps exercise: the server, and commands. */
  observed: Env;
}

/** One service of one side. */
export class Service {
  readonly spec: ServiceSpec;
  readonly supervisor: SupervisorClient;
  /** The variables of the present workflow. */
  flags: Env = {};
  readonly #host: ServiceHost;
  readonly #log: BoundedLog;
  readonly #env: ServiceEnv;
  #server: RemoteProcess | undefined;
  readonly #finder: PortFinder;

  constructor(spec: ServiceSpec, host: ServiceHost, env: ServiceEnv, log: BoundedLog) {
    this.spec = spec;
    this.supervisor = host.supervisor;
    this.#host = host;
    this.#log = log;
    this.#env = env;
    this.#finder = new PortFinder(host.supervisor);
  }

  /** The port in the browser's address bar, which is the same on both sides. */
  get publicPort(): number {
    const { publish = {}, port, defaultPort } = this.spec;
    const published = Object.keys(publish).find((outer) => publish[outer] === port);
    return Number(published) || (this.#finder.fixedPort ?? port ?? defaultPort);
  }

  /** Something that the sandbox denies it. */
  get handicap(): string | undefined {
    return this.#host.note;
  }

  get origin(): string {
    return new URL(`http://localhost:${this.publicPort}`).origin;
  }

  get #askedPort(): number {
    return this.#host.assignedPort ?? this.spec.port ?? this.spec.defaultPort;
  }

  get #port(): number {
    return this.#finder.port ?? this.#askedPort;
  }

  connect(port = this.publicPort): Promise<Socket | undefined> {
    return this.supervisor.tunnel(port === this.publicPort ? this.#port : (this.spec.publish?.[port] ?? port));
  }

  runStep(command: string, timeoutMs: number, env: Env, stdin?: string): Promise<CommandResult> {
    return this.#run(command, timeoutMs, layerEnv(this.#env.afterBuild, this.#env.observed, env), stdin);
  }

  async runStage(stage: Stage, timeoutMs: number, env = this.#env.afterBuild): Promise<StageFailure | undefined> {
    const command = this.spec.commands[stage];
    if (!command) return undefined;
    const toolchain = stage === "install" || stage === "build" ? this.#host.buildEnv : undefined;
    const { exit, output } = await this.#run(command, timeoutMs, layerEnv(toolchain ?? {}, env));
    if (exit?.code === 0) return undefined;
    const what = exit ? describeExit(exit) : `did not finish in ${formatDuration(timeoutMs)}`;
    return { service: this.spec.name, stage, command, what, timedOut: !exit, log: textOf(output) };
  }

  /** Starts the server and waits until it is ready. */
  async start(timeoutMs: number, command = this.spec.commands.start): Promise<StageFailure | undefined> {
    if (!command) return undefined;
    this.#log.add(`[${this.spec.name}] $ ${command}\n`);
    if (command.includes("$TRIALRUN_FILE_SERVER")) {
      await this.supervisor.uploadFile(fileServerFile, await readFile(bundlePath(fileServerFile), "utf8"));
    }
    this.#server = await this.supervisor.spawn(
      this.#request(command, layerEnv(this.#env.afterBuild, this.#env.observed), this.#askedPort),
    );
    const problem = await this.#awaitReady(this.#server, command, timeoutMs);
    if (!problem) this.#finder.settle(command);
    const { address } = this.#host;
    // Development servers bind to loopback, which only on a laptop is where the other services are.
    if (!problem && this.spec.listens && !this.spec.container && !address.startsWith("127."))
      await this.supervisor.expose(address, this.#port);
    // Read in any case, so that what a start prints is not taken for the first step's.
    const log = textOf(await this.readOutput());
    return problem && { service: this.spec.name, stage: "start", command, ...problem, log };
  }

  async stop(graceMs: number): Promise<void> {
    await this.readOutput();
    this.#server = undefined;
    await this.supervisor.killAll(graceMs);
  }

  /** What the server printed since this was last asked. */
  async readOutput(): Promise<Output[]> {
    const output = (await this.#server?.readOutput()) ?? [];
    this.#log.add(textOf(output));
    return output;
  }

  async outage(): Promise<Outage | undefined> {
    if (!this.#server) return undefined;
    const service = this.spec.name;
    // A daemon's parent ends with 0, and its server lives on.
    const ended = await this.#server.waitForExit(0);
    if (ended && ended.code !== 0) return { service, exit: ended };
    if (!this.spec.listens) return undefined;
    const deadline = Date.now() + comebackMs;
    while (!(await this.#isOpen())) {
      const exit = await this.#server.waitForExit(pollMs);
      if (exit || Date.now() > deadline) return { service, exit };
    }
    return undefined;
  }

  async #run(command: string, timeoutMs: number, env: Env, stdin?: string): Promise<CommandResult> {
    const result = await this.supervisor.run({ ...this.#request(command, env), stdin }, timeoutMs);
    this.#log.add(`[${this.spec.name}] $ ${command}\n${textOf(result.output)}`);
    return result;
  }

  #request(command: string, env: Env, port = this.#port) {
    const { container, dir } = this.spec;
    const all = layerEnv(this.#env.always, env, this.spec.env, this.flags);
    return container
      ? { command, dir: ".", env: all, direct: command === container.ownCommand }
      : { command, dir, env: { ...all, PORT: String(port) } };
  }

  async #isOpen(): Promise<boolean> {
    return Boolean((await this.connect())?.destroy());
  }

  async #awaitReady(
    server: RemoteProcess,
    command: string,
    timeoutMs: number,
  ): Promise<{ what: string; timedOut: boolean } | undefined> {
    const { listens, preset, container, port, readyCommand } = this.spec;
    const startedAt = Date.now();
    const timeLeft = () => timeoutMs - (Date.now() - startedAt);
    const follow = this.spec.port === undefined ? this.#finder.follower(command, this.#askedPort) : undefined;
    let state = "";
    while (timeLeft() > 0) {
      const hasPort = listens || preset !== undefined || (container !== undefined && port !== undefined);
      const socket = hasPort ? await this.connect() : undefined;
      if (socket || !hasPort) {
        const complaint =
          (socket && (await this.#readinessComplaint(socket, timeLeft()))) ??
          (readyCommand ? await this.#commandComplaint(readyCommand, timeLeft()) : await this.#silence(hasPort));
        if (!complaint) return undefined;
        // A last try that the deadline cut short says less than the one before it.
        if (timeLeft() > 0 || !state) state = complaint;
      } else if (this.#finder.moves || Date.now() - startedAt > comebackMs / 4) {
        const open = await this.supervisor.listeningPorts();
        const other = open.find((port) => port !== this.#port);
        state = other ? `it listens on port ${other}, not on ${this.#port}` : `nothing listens on port ${this.#port}`;
        if (await follow?.(open)) continue;
      }
      const isClosed = hasPort && !socket && !this.#finder.moves;
      const exit = await (isClosed
        ? server.waitForPort(this.#port, Math.min(otherPortsMs, timeLeft()))
        : server.waitForExit(readyCommand ? commandPollMs : pollMs));
      if (!exit) continue;
      if (exit.code !== 0 || !(await this.supervisor.hasProcesses())) {
        return { what: `${describeExit(exit)} before it was ready`, timedOut: false };
      }
      await sleep(pollMs);
    }
    return { what: `was not ready after ${formatDuration(timeoutMs)}${state && `: ${state}`}`, timedOut: true };
  }

  /** An image may expose more ports than it opens, so any one will do. */
  async #silence(hasPort: boolean): Promise<string | undefined> {
    const isSilent =
      !hasPort && this.spec.container?.exposesPorts && (await this.supervisor.listeningPorts()).length === 0;
    return isSilent ? "its image exposes ports, and it listens on none" : undefined;
  }

  /** Not logged, since it is asked again and again. */
  async #commandComplaint(command: string, timeoutMs: number): Promise<string | undefined> {
    const { exit, output } = await this.supervisor.run(this.#request(command, this.#env.afterBuild), timeoutMs);
    if (exit?.code === 0) return undefined;
    const said = shorten(oneLine(textOf(output)), 200);
    return `"${command}" ${exit ? describeExit(exit) : "does not finish"}${said && `: ${said}`}`;
  }

  #readinessComplaint(socket: Socket, timeoutMs: number): Promise<string | undefined> {
    const path = this.spec.ready;
    return new Promise<string | undefined>((resolve) => {
      if (!path) return resolve(undefined);
      const url = new URL(`${this.origin}${path}`);
      const signal = AbortSignal.timeout(Math.max(timeoutMs, 1));
      get(url, { createConnection: () => socket, signal }, ({ statusCode = 500 }) =>
        resolve(statusCode < 500 ? undefined : `GET ${path} answers ${statusCode}`),
      ).on("error", () => resolve(`GET ${path} gets no answer`));
    }).finally(() => socket.destroy());
  }
}
