import { createSocket } from "node:dgram";
import { once } from "node:events";
import { createServer, isIPv6, type Socket } from "node:net";
import { createAdaptorServer } from "@hono/node-server";
import { Hono } from "hono";
import { mailPorts, podEnv, ports, requiredEnv, secureMailPort } from "../../crds/sandbox-pods.ts";
import { canDial, listen } from "../../lib/sockets.ts";
import { canaryEndpoint } from "../isolation/check.ts";
import { createAuthority } from "./authority.ts";
import { createGatewayControl } from "./control.ts";
import { Gateway } from "./gateway.ts";
import { operatorRelay } from "./operator-relay.ts";
import type { SideState } from "./side-state.ts";

const address = requiredEnv(podEnv.gatewayAddress);
const canary = canaryEndpoint(requiredEnv(podEnv.canary));
const gateway = new Gateway({
  address,
  authority: await createAuthority(),
  relay: operatorRelay(requiredEnv(podEnv.runApiUrl), requiredEnv(podEnv.runApiToken)),
});

/** A pod cannot choose its address, so the address says which side is calling. */
const sideAt = (caller: string | undefined) =>
  [...gateway.sides.values()].find((side) => [...side.addresses.values()].includes(caller ?? ""));

function listenToSides(port: number, accept: (socket: Socket, side: SideState) => void) {
  const server = createServer((socket) => {
    const side = sideAt(socket.remoteAddress);
    if (side) accept(socket, side);
    else socket.destroy();
  });
  return listen(server, { host: address, port });
}

const dns = createSocket(isIPv6(address) ? "udp6" : "udp4", (message, caller) => {
  const side = sideAt(caller.address);
  const reply = side && gateway.answerDns(message, side);
  if (reply) dns.send(reply, caller.port, caller.address, () => {});
});

await Promise.all([
  once(dns.bind(ports.dns, address), "listening"),
  listenToSides(ports.dns, (socket, side) => gateway.acceptDns(socket, side)),
  ...[ports.http, ports.https].map((port) =>
    listenToSides(port, (socket, side) => gateway.accept(socket, { side, from: "server" })),
  ),
  ...mailPorts.map((port) =>
    listenToSides(port, (socket, side) => gateway.acceptMail(socket, side, port === secureMailPort)),
  ),
  listen(createGatewayControl(gateway, requiredEnv(podEnv.tokenDigest)), { port: ports.gatewayControl }),
]);

// Last, since it is also the pod's readiness.
const check = new Hono()
  .get("/healthz", (context) => context.text("ok"))
  .get("/canary", async (context) => context.json({ up: await canDial(canary, 2000) }));
await listen(createAdaptorServer({ fetch: check.fetch, overrideGlobalObjects: false }), { port: ports.gatewayCheck });
process.on("SIGTERM", () => process.exit(0));
