import { once } from "node:events";
import { createServer as createHttpServer, type IncomingMessage, type RequestListener } from "node:http";
import { connect, createServer } from "node:net";
import { connect as connectTls } from "node:tls";
import dnsPacket, { type RecordType } from "dns-packet";
import { Agent, type Dispatcher, request } from "undici";
import { onTestFinished } from "vitest";
import { createDownloader } from "../../lib/download.ts";
import { listen } from "../../lib/sockets.ts";
import { digestOf, newToken } from "../../lib/token.ts";
import { ControlClient } from "../net/control-client.ts";
import { createAuthority } from "./authority.ts";
import { GatewayClient } from "./client.ts";
import { createGatewayControl } from "./control.ts";
import type { Relay } from "./download-rules.ts";
import { Gateway } from "./gateway.ts";

export const host = "127.0.0.1";
export const gatewayAddress = "127.0.0.53";

type SendOptions = Partial<Pick<Dispatcher.RequestOptions, "method" | "headers" | "body">>;

/** A gateway on loopback, wired as in a local run, with the ways in that the side `head` has. */
export async function startGateway({ maxBytes = 1_000_000, relay }: { maxBytes?: number; relay?: Relay } = {}) {
  const trusting = createDownloader({ allowsPrivate: () => true, maxBytes });
  const wary = createDownloader({ allowsPrivate: () => false, maxBytes });
  const gateway = new Gateway({
    address: gatewayAddress,
    authority: await createAuthority(),
    relay: relay ?? ((download, source) => (source === "config" ? wary : trusting).download(download)),
  });
  const side = gateway.side("head");
  const token = newToken();
  const data = await listen(
    createServer((socket) => gateway.accept(socket, { side, from: "server" })),
    { host, port: 0 },
  );
  const controlServer = await listen(createGatewayControl(gateway, digestOf(token)), { host, port: 0 });
  const endpoint = { host, port: controlServer.port };
  const control = new ControlClient("the gateway", endpoint, token, new AbortController().signal);
  const client = new GatewayClient(control, "head");
  const ca = await client.certificatePem();

  // Whatever the URL says, the connection goes to the gateway, as it does in a sandbox.
  const dispatcher = new Agent({
    connect: ({ protocol, hostname }, done) => {
      const place = { host, port: data.port };
      const isSecure = protocol === "https:";
      const socket = isSecure ? connectTls({ ...place, servername: hostname, ca }) : connect(place);
      once(socket, isSecure ? "secureConnect" : "connect").then(
        () => done(null, socket),
        (error) => done(error, null),
      );
    },
  });
  onTestFinished(async () => {
    await Promise.all([dispatcher.destroy(), control.close(), trusting.close(), wary.close()]);
    await Promise.all([data.close(), controlServer.close()]);
  });

  async function send(url: string, options: SendOptions = {}) {
    const { statusCode, headers, body } = await request(url, { ...options, dispatcher });
    return { status: statusCode, headers, text: await body.text() };
  }

  function lookUp(name: string, type: RecordType = "A") {
    const reply = gateway.answerDns(dnsPacket.encode({ type: "query", id: 1, questions: [{ name, type }] }), side);
    return reply && dnsPacket.decode(reply).answers?.map((answer) => ("data" in answer ? answer.data : undefined));
  }

  return { gateway, side, client, control, endpoint, ca, port: data.port, send, lookUp };
}

/** A server to download from, which remembers what it was asked. */
export async function startUpstream(listener: RequestListener) {
  const requests: IncomingMessage[] = [];
  const server = createHttpServer(listener).on("request", (incoming) => requests.push(incoming));
  const { port, close } = await listen(server, { host, port: 0 });
  onTestFinished(close);
  return { requests, port, host: `${host}:${port}`, origin: `http://${host}:${port}` };
}
