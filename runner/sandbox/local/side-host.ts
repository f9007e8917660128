import { createSocket } from "node:dgram";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { mailPorts, ports, secureMailPort } from "../../../crds/sandbox-pods.ts";
import { listen, splice } from "../../../lib/sockets.ts";
import { frameDns, onDnsMessages } from "../../net/dns-stream.ts";
import { createSupervisor } from "../../supervisor/server.ts";
import { gatewayAddress, type SideHostPlan } from "./side-host-plan.ts";

// The first process of a local side: a supervisor for each service, and the side's only way out.

const { tokenDigest, tmp, services, gateway } = JSON.parse(process.argv[2] ?? "") as SideHostPlan;

const supervisors = await Promise.all(
  services.map(async ({ root, socket }) => {
    const supervisor = createSupervisor({ root, tmp, tokenDigest, isolated: gateway !== undefined });
    await listen(supervisor.server, { path: socket });
    return supervisor;
  }),
);

function forward(port: number, path: string) {
  return listen(
    createServer((socket) => splice(socket, connect(path))),
    { host: gatewayAddress, port },
  );
}

function forwardDatagrams(path: string) {
  const dns = createSocket("udp4", (query, caller) => {
    const stream = connect(path).on("error", () => {});
    onDnsMessages(stream, (reply) => dns.send(reply, caller.port, caller.address, () => {}));
    stream.end(frameDns(query));
  });
  return once(dns.bind(ports.dns, gatewayAddress), "listening");
}

if (gateway) {
  await Promise.all([
    forward(ports.http, gateway.web),
    forward(ports.https, gateway.web),
    ...mailPorts.map((port) => forward(port, port === secureMailPort ? gateway.secureMail : gateway.mail)),
    forward(ports.dns, gateway.dns),
    forwardDatagrams(gateway.dns),
  ]);
}

// Input ends when the CLI is done, and also when it is killed.
process.stdin.resume().on("close", async () => {
  await Promise.all(supervisors.map((supervisor) => supervisor.stop()));
  process.exit(0);
});
console.log("ready");
