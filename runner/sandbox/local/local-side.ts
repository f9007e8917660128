import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir, rename } from "node:fs/promises";
import { createServer, type Server, type Socket } from "node:net";
import { homedir } from "node:os";
import { join } from "node:path";
import { ports, toolsDir, workDir } from "../../../crds/sandbox-pods.ts";
import { RunError } from "../../../crds/verdict.ts";
import { httpOrigin, listen } from "../../../lib/sockets.ts";
import { digestOf, newToken } from "../../../lib/token.ts";
import { bundlePath } from "../../bundles.ts";
import type { Gateway } from "../../gateway/gateway.ts";
import { ControlClient } from "../../net/control-client.ts";
import type { ServiceSpec } from "../../project/services.ts";
import { SupervisorClient } from "../../supervisor/client.ts";
import type { SideHost } from "../sandbox.ts";
import { bubblewrapArguments, mayLeaveRoot } from "./bubblewrap.ts";
import type { Cleanup } from "./cleanup.ts";
import { type GatewayDoor, gatewayAddress, type SideHostPlan } from "./side-host-plan.ts";
import { localBuildEnv, toolchainPath } from "./toolchain-mounts.ts";

export interface LocalSideOptions {
  name: string;
  dir: string;
  specs: ServiceSpec[];
  isolated: boolean;
  gateway: Gateway;
  cleanup: Cleanup;
  signal: AbortSignal;
}

/** How a side's first process is started, and what it finds. */
interface Placement extends Pick<SideHost, "proxyUrl" | "env"> {
  command: string[];
  /** The side's folders as it sees them. */
  inside: { work: string; tmp: string; sockets: string };
  gateway?: SideHostPlan["gateway"];
  assignedPorts?: Record<string, number>;
}

export async function startLocalSide(options: LocalSideOptions): Promise<Omit<SideHost, "gateway">> {
  const { name, dir, specs, cleanup, signal } = options;
  await Promise.all(
    ["work", "tmp", "sockets", "gateway"].map((folder) => mkdir(join(dir, folder), { recursive: true })),
  );
  const { command, inside, gateway, assignedPorts, proxyUrl, env } = await (options.isolated ? confined : unconfined)(
    options,
  );

  const token = newToken();
  const services = specs.map((spec, index) => ({
    root: join(inside.work, spec.name),
    socket: join(inside.sockets, `${index}`),
  }));
  await startHost(command, { tokenDigest: digestOf(token), tmp: inside.tmp, services, gateway }, cleanup);

  const hosts = await Promise.all(
    specs.map(async (spec, index) => {
      // Moved out of the side's reach before its code runs, so that it cannot put a link to another socket there.
      const socketPath = join(dir, `${index}.sock`);
      await rename(join(dir, "sockets", `${index}`), socketPath);
      const supervisor = new SupervisorClient(
        new ControlClient(`${name}'s ${spec.name}`, { socketPath }, token, signal),
      );
      cleanup.add(() => supervisor.close());
      const assignedPort = assignedPorts?.[spec.name];
      return [spec.name, { supervisor, address: "127.0.0.1", assignedPort, buildEnv: localBuildEnv() }] as const;
    }),
  );
  return { services: new Map(hosts), proxyUrl, env };
}

async function confined({ name, dir, specs, gateway, cleanup }: LocalSideOptions): Promise<Placement> {
  const doors = await openDoors(gateway, name, async (server, door) => {
    cleanup.add((await listen(server, { path: join(dir, "gateway", door) })).close);
    return `${toolsDir}/gateway/${door}`;
  });
  const inside = { work: workDir, tmp: "/tmp", sockets: `${toolsDir}/sockets` };
  const script = `${toolsDir}/side-host.mjs`;
  const confinement = await bubblewrapArguments(dir, {
    writable: {
      [inside.work]: join(dir, "work"),
      [inside.tmp]: join(dir, "tmp"),
      [inside.sockets]: join(dir, "sockets"),
    },
    readOnly: { [`${toolsDir}/gateway`]: join(dir, "gateway"), [script]: bundlePath("side-host.mjs") },
  });
  const rights = specs.some(({ preset }) => preset === "postgres") ? mayLeaveRoot : [];
  return {
    command: ["bwrap", ...confinement, ...rights, process.execPath, script],
    inside,
    gateway: doors,
    proxyUrl: httpOrigin({ host: gatewayAddress, port: ports.http }),
    env: {},
  };
}

async function unconfined({ name, dir, specs, gateway, cleanup }: LocalSideOptions): Promise<Placement> {
  const doors = await openDoors(gateway, name, async (server) => {
    const { port, close } = await listen(server, { host: "127.0.0.1", port: 0 });
    cleanup.add(close);
    return port;
  });
  const assignedPorts = Object.fromEntries(await Promise.all(specs.map(async (spec) => [spec.name, await freePort()])));
  return {
    command: [process.execPath, bundlePath("side-host.mjs")],
    inside: { work: join(dir, "work"), tmp: join(dir, "tmp"), sockets: join(dir, "sockets") },
    assignedPorts,
    proxyUrl: httpOrigin({ host: "127.0.0.1", port: doors.web }),
    env: {
      NODE_OPTIONS: `--require ${JSON.stringify(bundlePath("preload.cjs"))}`,
      TRIALRUN_GATEWAY_PORTS: JSON.stringify(doors),
      TRIALRUN_SERVICE_PORTS: JSON.stringify(assignedPorts),
    },
  };
}

/** A server for each way from a side to the gateway. `place` makes it listen, and says where. */
async function openDoors<Place>(
  gateway: Gateway,
  name: string,
  place: (server: Server, door: GatewayDoor) => Promise<Place>,
): Promise<Record<GatewayDoor, Place>> {
  const side = gateway.side(name);
  const open = (door: GatewayDoor, accept: (socket: Socket) => void) => place(createServer(accept), door);
  return {
    web: await open("web", (socket) => gateway.accept(socket, { side, from: "server" })),
    dns: await open("dns", (socket) => gateway.acceptDns(socket, side)),
    mail: await open("mail", (socket) => gateway.acceptMail(socket, side, false)),
    secureMail: await open("secureMail", (socket) => gateway.acceptMail(socket, side, true)),
  };
}

async function freePort(): Promise<number> {
  const { port, close } = await listen(createServer(), { host: "127.0.0.1", port: 0 });
  await close();
  return port;
}

async function startHost([program = "", ...args]: string[], plan: SideHostPlan, cleanup: Cleanup): Promise<void> {
  // pyenv's shims would look for their versions in the side's empty home.
  const env = {
    PATH: toolchainPath(),
    LANG: "C.UTF-8",
    PYENV_ROOT: process.env.PYENV_ROOT ?? join(homedir(), ".pyenv"),
  };
  // Detached, so that Ctrl-C reaches only the CLI, which then ends things in order.
  const host = spawn(program, [...args, JSON.stringify(plan)], { env, detached: true });
  let complaint = "";
  host.stderr.on("data", (chunk) => {
    complaint = `${complaint}${chunk}`.slice(-2000);
  });
  host.stdin.on("error", () => {});
  const ended = once(host, "exit").catch(() => {});
  cleanup.add(async () => {
    host.stdin.end();
    const timer = setTimeout(() => host.kill("SIGKILL"), 10_000);
    await ended;
    clearTimeout(timer);
  });
  const isReady = await Promise.race([once(host.stdout, "data").then(() => true), ended.then(() => false)]);
  if (!isReady) throw new RunError("SandboxLost", `The sandbox did not start: ${complaint}`);
}
