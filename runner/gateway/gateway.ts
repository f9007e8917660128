import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { Socket } from "node:net";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import type { ReadableStream } from "node:stream/web";
import { TLSSocket } from "node:tls";
import { limitRequests } from "../../lib/request-limits.ts";
import { frameDns, onDnsMessages } from "../net/dns-stream.ts";
import { answer } from "./answer.ts";
import type { Authority } from "./authority.ts";
import { Cdn } from "./cdn.ts";
import { answerDns } from "./dns.ts";
import type { Relay } from "./download-rules.ts";
import { OidcProvider } from "./mocks/oidc.ts";
import { maxOtlpBytes, receiveOtlp } from "./otlp.ts";
import { type Caller, otlpHost } from "./protocol.ts";
import { readStart } from "./read-start.ts";
import { SideState } from "./side-state.ts";

const tlsHandshake = 0x16;
export const recordedBodyBytes = 256 * 1024;

interface Origin {
  side: SideState;
  from: Caller;
}

/** Stands in for the whole outside world. Whoever owns the listeners tells it which side a connection is from. */
export class Gateway {
  readonly authority: Authority;
  readonly relay: Relay;
  readonly cdn = new Cdn();
  readonly provider = new OidcProvider();
  readonly sides = new Map<string, SideState>();
  /** What every outside name resolves to. */
  readonly #address: string;
  readonly #origins = new WeakMap<Socket, Origin>();
  readonly #http: Server;

  constructor({ authority, relay, address }: { authority: Authority; relay: Relay; address: string }) {
    this.authority = authority;
    this.relay = relay;
    this.#address = address;
    this.#http = createServer({ keepAliveTimeout: 120_000 }, (request, response) => {
      this.#serve(request, response).catch(() => response.destroy());
    });
    // Only the size of headers: Node keeps no time for a server that does not listen itself.
    limitRequests(this.#http);
    // A proxy's tunnel ends here too.
    this.#http.on("connect", (request: IncomingMessage, socket: Socket, early: Buffer) => {
      const origin = this.#origins.get(socket);
      if (!origin) return void socket.destroy();
      socket.write("HTTP/1.1 200 Open\r\n\r\n");
      if (early.length > 0) socket.unshift(early);
      this.accept(socket, origin, request.url?.replace(/:\d+$/, ""));
    });
  }

  side(name: string): SideState {
    const side = this.sides.get(name) ?? new SideState();
    this.sides.set(name, side);
    return side;
  }

  /** Takes HTTP or TLS, direct or meant for a proxy. `host` serves clients that name none in their handshake. */
  accept(socket: Socket, origin: Origin, host = this.#address): void {
    socket.on("error", () => socket.destroy());
    socket.once("data", (first: Buffer) => {
      socket.pause().unshift(first);
      if (first[0] === tlsHandshake) return void this.#secure(socket, origin, host).catch(() => socket.destroy());
      this.#speakHttp(socket, origin);
      socket.resume();
    });
  }

  /** `secure` is for the port on which TLS comes first. On the others a client may ask for it. */
  acceptMail(socket: Socket, side: SideState, secure: boolean): void {
    socket.on("error", () => socket.destroy());
    // Loaded only now, since few apps send mail. The server speaks first, so nothing is missed meanwhile.
    import("./mail.ts").then(
      ({ receiveMail }) => receiveMail(socket, side, this.authority, secure),
      () => socket.destroy(),
    );
  }

  answerDns(message: Buffer, side: SideState): Buffer | undefined {
    return answerDns(message, side, this.#address);
  }

  acceptDns(socket: Socket, side: SideState): void {
    onDnsMessages(socket, (message) => {
      const reply = this.answerDns(message, side);
      if (reply) socket.write(frameDns(reply));
    });
  }

  async #secure(socket: Socket, origin: Origin, defaultHost: string): Promise<void> {
    let host = defaultHost;
    const secure = new TLSSocket(socket, {
      isServer: true,
      ALPNProtocols: ["http/1.1"],
      secureContext: await this.authority.contextFor(host),
      SNICallback: (name, done) => {
        host = name;
        this.authority.contextFor(name).then((context) => done(null, context), done);
      },
    });
    secure.on("error", (error: NodeJS.ErrnoException) => {
      if (origin.from === "server" && /UNKNOWN_CA|CERTIFICATE/.test(error.code ?? "")) {
        origin.side.record({ from: "server", host, request: "", outcome: "certificate-refused" });
      }
      secure.destroy();
    });
    secure.once("secure", () => this.#speakHttp(secure, origin));
  }

  #speakHttp(socket: Socket, origin: Origin): void {
    this.#origins.set(socket, origin);
    this.#http.emit("connection", socket);
  }

  async #serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const origin = this.#origins.get(request.socket);
    if (!origin) throw new Error("a connection of no side");
    const { url: target = "/", method = "GET", socket } = request;
    const scheme = socket instanceof TLSSocket ? "https" : "http";
    const url = new URL(target.startsWith("/") ? `${scheme}://${request.headers.host}${target}` : target);
    const headers = new Headers(
      Object.entries(request.headers).map(([name, value]): [string, string] => [name, `${value}`]),
    );
    const isOtlp = url.hostname === otlpHost;
    const body = await readStart(request, isOtlp ? maxOtlpBytes + 1 : recordedBodyBytes);

    const outbound = { from: origin.from, method, url, headers, body };
    const reply = await (isOtlp ? receiveOtlp(outbound, origin.side) : answer(outbound, origin.side, this));
    response.writeHead(reply.status, [...reply.headers].flat());
    await pipeline(reply.body ? Readable.fromWeb(reply.body as ReadableStream) : [], response);
  }
}
