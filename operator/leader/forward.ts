import { createServer, type Server, type Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { dial, splice } from "../../lib/sockets.ts";

/** Only a leader listens here, so two replicas that each take the other for the leader form no loop. */
export const leaderPortOf = (port: number): number => port + 1000;

/** Longer than it takes to replace a leader that has died. */
const patienceMs = 25_000;
const dialMs = 1000;
const retryMs = 200;

/** Passes each connection on to the leader, so that one process holds every lock and budget. It waits for one. */
export function createForwarder(leader: () => { host: string | undefined; port: number }): Server {
  async function reachLeader(client: Socket): Promise<Socket | undefined> {
    const deadline = performance.now() + patienceMs;
    for (; !client.destroyed && performance.now() < deadline; await sleep(retryMs)) {
      const { host, port } = leader();
      const socket = host && (await dial({ host, port, allowHalfOpen: true }, dialMs).catch(() => undefined));
      if (socket) return socket;
    }
    return undefined;
  }

  return createServer({ noDelay: true, allowHalfOpen: true }, async (client) => {
    client.on("error", () => client.destroy());
    const socket = await reachLeader(client);
    if (!socket || client.destroyed) return void [client.destroy(), socket?.destroy()];
    // A leader whose node has gone closes nothing.
    splice(client, socket.setKeepAlive(true, 5000));
  });
}
