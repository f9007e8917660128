import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { listen } from "../../../lib/sockets.ts";

/** Passes each request through `adapt` to a real server, and keeps it with the reply, which is never changed. */
export async function startTap(ask, adapt) {
  const exchanges = [];
  const server = createServer(async (incoming, outgoing) => {
    try {
      const request = adapt(await json(incoming));
      const { status, reply } = await ask(request);
      exchanges.push({ request, status, reply });
      outgoing.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(reply));
    } catch (error) {
      outgoing.destroy(error);
    }
  });
  const { port, close } = await listen(server, { host: "127.0.0.1", port: 0 });
  return { baseUrl: `http://127.0.0.1:${port}/v1`, exchanges, close };
}
