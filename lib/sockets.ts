import { once } from "node:events";
import { type Server as HttpServer, request as httpRequest, type IncomingMessage } from "node:http";
import { type AddressInfo, connect, type ListenOptions, type NetConnectOpts, type Server, type Socket } from "node:net";
import type { Duplex } from "node:stream";
import { presentsToken } from "./token.ts";

export type Endpoint = { host: string; port: number } | { socketPath: string };

export interface Listening {
  /** 0 for a unix socket. */
  port: number;
  /** Also ends open connections, which `server.close` would wait for. */
  close(): Promise<void>;
}

export async function listen(server: Server, options: ListenOptions): Promise<Listening> {
  const sockets = new Set<Socket>();
  server.on("connection", (socket) => {
    sockets.add(socket);
    socket.on("error", () => socket.destroy()).on("close", () => sockets.delete(socket));
  });
  await once(server.listen(options), "listening");
  return {
    port: (server.address() as AddressInfo).port ?? 0,
    close: async () => {
      const closed = new Promise((resolve) => server.close(resolve));
      for (const socket of sockets) socket.destroy();
      await closed;
    },
  };
}

export async function dial(options: NetConnectOpts, timeoutMs = 5000): Promise<Socket> {
  const socket = connect({ noDelay: true, ...options });
  try {
    await once(socket, "connect", { signal: AbortSignal.timeout(timeoutMs) });
    return socket;
  } catch (error) {
    socket.destroy();
    throw error;
  }
}

export async function canDial(options: NetConnectOpts, timeoutMs?: number): Promise<boolean> {
  return dial(options, timeoutMs).then(
    (socket) => Boolean(socket.destroy()),
    () => false,
  );
}

/** Joins two connections until either ends. What one has sent still reaches the other. */
export function splice(a: Duplex, b: Duplex): void {
  for (const [from, to] of [
    [a, b],
    [b, a],
  ] as const) {
    from.on("error", () => to.destroy()).on("close", () => to.end(() => to.destroy()));
    from.pipe(to);
  }
}

/** Serves CONNECT to holders of a token. `open` returns what takes the connection, or nothing to refuse it. */
export function serveTunnels(
  server: HttpServer,
  tokenDigest: string,
  open: (target: string) => Promise<((socket: Socket) => void) | undefined>,
): void {
  server.on("connect", async (request: IncomingMessage, socket: Socket) => {
    if (!presentsToken(request.headers.authorization, tokenDigest)) return void socket.end("HTTP/1.1 401 No\r\n\r\n");
    const take = await open(request.url ?? "").catch(() => undefined);
    if (!take) return void socket.end("HTTP/1.1 502 Refused\r\n\r\n");
    socket.write("HTTP/1.1 200 Open\r\n\r\n");
    take(socket);
  });
}

/** The other end of `serveTunnels`. Gives nothing when the server could not make the connection. */
export function openTunnel(
  endpoint: Endpoint,
  headers: Record<string, string>,
  target: string,
): Promise<Socket | undefined> {
  return new Promise((resolve, reject) => {
    const request = httpRequest({ ...endpoint, method: "CONNECT", path: target, headers, agent: false });
    const timer = setTimeout(() => request.destroy(new Error("no answer in 60s")), 60_000);
    request.on("connect", (response, socket, head) => {
      clearTimeout(timer);
      socket.on("error", () => socket.destroy()).setNoDelay();
      if (head.length > 0) socket.unshift(head);
      if (response.statusCode !== 200) socket.destroy();
      resolve(socket.destroyed ? undefined : socket);
    });
    request.on("error", (error) => {
      clearTimeout(timer);
      reject(error);
    });
    request.end();
  });
}

export const httpOrigin = ({ host, port }: { host: string; port: number }): string =>
  `http://${host.includes(":") ? `[${host}]` : host}:${port}`;
