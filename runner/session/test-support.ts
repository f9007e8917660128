import { createServer, type RequestListener } from "node:http";
import { connect } from "node:net";
import { onTestFinished } from "vitest";
import { listen } from "../../lib/sockets.ts";
import type { Side } from "../side/side.ts";

/** A side whose one service is a server in this process. `start` gives it fresh data, at first and at each reset. */
export async function sideServing(start: () => RequestListener): Promise<Side> {
  let serve = start();
  const server = createServer(async (request, response) => {
    try {
      await serve(request, response);
    } catch {
      response.writeHead(500).end();
    }
  });
  const { port, close } = await listen(server, { host: "127.0.0.1", port: 0 });
  onTestFinished(close);
  return {
    decoys: [],
    service: () => ({ origin: "http://localhost:3000", spec: { listens: true } }),
    isOwnHost: (host: string) => host === "localhost",
    connect: async (_: string, wanted: number) => (wanted === 3000 ? connect(port, "127.0.0.1") : undefined),
    observe: async () => ({ outages: [], output: [], calls: [], spans: [] }),
    reset: async () => {
      serve = start();
      return {};
    },
  } as unknown as Side;
}
