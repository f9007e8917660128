import { createServer } from "node:net";
import type { Duplex } from "node:stream";
import { Socks5Server } from "@pondwader/socks5-server";
import { type Listening, listen, splice } from "../../../lib/sockets.ts";

/** Gives a browser context one side's view of the network, in which localhost is that side. */
export function startBrowserProxy(side: {
  connect(host: string, port: number): Promise<Duplex | undefined>;
}): Promise<Listening> {
  const socks = new Socks5Server().setConnectionHandler(async ({ socket, destAddress, destPort }, sendStatus) => {
    // A lost sandbox shows in the same step's observation of the side.
    const upstream = await side.connect(destAddress, destPort).catch(() => undefined);
    if (!upstream) return sendStatus("CONNECTION_REFUSED");
    if (socket.destroyed) return void upstream.destroy();
    sendStatus("REQUEST_GRANTED");
    splice(socket, upstream);
  });
  return listen(
    createServer({ noDelay: true }, (socket) => socks._handleConnection(socket)),
    { host: "127.0.0.1", port: 0 },
  );
}
