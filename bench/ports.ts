import { createServer } from "node:net";
import { listen } from "../lib/sockets.ts";

const tryPort = (port: number) => listen(createServer(), { host: "127.0.0.1", port });

/** The first of `count` ports in a row on which nothing listens. */
export async function freePorts(count = 1): Promise<number> {
  // Below the range from which the kernel picks ports for connections.
  for (let first = 20_000; first < 30_000; first += count) {
    const tries = await Promise.allSettled(Array.from({ length: count }, (_, index) => tryPort(first + index)));
    for (const one of tries) if (one.status === "fulfilled") await one.value.close();
    if (tries.every(({ status }) => status === "fulfilled")) return first;
  }
  throw new Error(`No ${count} ports in a row are free.`);
}
