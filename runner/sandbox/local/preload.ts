import { Socket } from "node:net";
import { mailPorts, secureMailPort } from "../../../crds/sandbox-pods.ts";
import type { GatewayDoor } from "./side-host-plan.ts";

// Without a network of its own, a side's Node programs get this preload, since most of them ignore proxy variables.
// It sends connections for outside hosts to the gateway, which tells TLS from HTTP by itself.

const doors = JSON.parse(process.env.TRIALRUN_GATEWAY_PORTS ?? "{}") as Record<GatewayDoor, number>;
const servicePorts = JSON.parse(process.env.TRIALRUN_SERVICE_PORTS ?? "{}") as Record<string, number>;
const loopback = /^(localhost|.*\.localhost|127\.\d+\.\d+\.\d+|::1?|0\.0\.0\.0)$/i;

function doorFor(port: number): number {
  if (port === secureMailPort) return doors.secureMail;
  return mailPorts.some((one) => one === port) ? doors.mail : doors.web;
}

function redirected(options: { host?: string; port?: unknown; path?: string | null }): object {
  const { host, path } = options;
  if (path || !host || loopback.test(host)) return options;
  const port = Object.hasOwn(servicePorts, host) ? servicePorts[host] : doorFor(Number(options.port));
  return { ...options, host: "127.0.0.1", port };
}

const connect = Socket.prototype.connect;

Socket.prototype.connect = function (this: Socket, ...args: unknown[]) {
  const [first, second] = args;
  // net.connect() passes its arguments on as one marked array, which must keep its identity.
  if (Array.isArray(first)) first[0] = redirected(first[0]);
  else if (typeof first === "object" && first !== null) args[0] = redirected(first);
  else if (typeof second === "string") args.splice(0, 2, redirected({ port: first, host: second }));
  return Reflect.apply(connect, this, args);
} as Socket["connect"];
