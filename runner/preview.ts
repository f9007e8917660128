import { createServer } from "node:http";
import type { Mocks } from "../crds/mock.ts";
import { ports } from "../crds/sandbox-pods.ts";
import { listen, serveTunnels, splice } from "../lib/sockets.ts";
import type { RunApiClient } from "./run-api-client.ts";
import type { Side } from "./side/side.ts";

/** Starts head once more on fresh data, and lets the operator in to it, if the run is to be kept. Says whether it did. */
export async function keepHead(api: RunApiClient, head: Side, mocks: Mocks): Promise<boolean> {
  // Asked again, since keepFor may have been set while the run was under way.
  const { previewTokenDigest } = await api.plan();
  const servers = head.services
    .filter(({ spec }) => spec.listens)
    .sort((a, b) => Number(b.spec.isMain) - Number(a.spec.isMain));
  if (!previewTokenDigest || servers.length === 0 || (await head.reset(mocks)).failure) return false;

  const server = createServer((_, response) => response.writeHead(404).end());
  serveTunnels(server, previewTokenDigest, async (target) => {
    const { hostname, port } = new URL(`tcp://${target}`);
    const upstream = await head.connect(hostname, Number(port));
    return upstream && ((socket) => splice(socket, upstream));
  });
  await listen(server, { port: ports.preview });
  const published = head.services.flatMap(({ spec }) =>
    Object.keys(spec.publish ?? {}).map((port) => [Number(port), spec.name] as const),
  );
  const byPort = new Map([...servers.map(({ publicPort, spec }) => [publicPort, spec.name] as const), ...published]);
  await api.putProgress({
    message: "Head is kept",
    preview: [...byPort].slice(0, 200).map(([port, service]) => ({ service, port })),
  });
  return true;
}
