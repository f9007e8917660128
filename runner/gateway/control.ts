import type { Server } from "node:http";
import type { Mocks } from "../../crds/mock.ts";
import { serveTunnels } from "../../lib/sockets.ts";
import { createControlServer } from "../net/control-server.ts";
import { PackageFetcher } from "./cdn-fetch.ts";
import { DownloadRules } from "./download-rules.ts";
import type { Gateway } from "./gateway.ts";
import type { CdnOrder, DownloadGrant } from "./protocol.ts";

const stockingMs = 90_000;

/** The runner's way to set up the gateway and read it. No side can reach this server. */
export function createGatewayControl(gateway: Gateway, tokenDigest: string): Server {
  const { app, server } = createControlServer(tokenDigest);

  app.get("/authority", (context) => context.json(gateway.authority.certificatePem));
  app.delete("/sides/:side", (context) => {
    gateway.sides.delete(context.req.param("side"));
    return context.json({});
  });
  app.put("/sides/:side/addresses", async (context) => {
    const addresses = await context.req.json<Record<string, string>>();
    gateway.side(context.req.param("side")).addresses = new Map(Object.entries(addresses));
    return context.json({});
  });
  app.put("/sides/:side/mocks", async (context) => {
    gateway.side(context.req.param("side")).reset(await context.req.json<Mocks>());
    return context.json({});
  });
  app.put("/sides/:side/decoys", async (context) => {
    gateway.side(context.req.param("side")).decoys = await context.req.json<string[]>();
    return context.json({});
  });
  app.put("/sides/:side/downloads", async (context) => {
    const grant = await context.req.json<DownloadGrant | null>();
    gateway.side(context.req.param("side")).downloads = grant ? new DownloadRules(grant, gateway.relay) : undefined;
    return context.json({});
  });
  app.put("/sides/:side/cdn", async (context) => {
    const { links, grant } = await context.req.json<CdnOrder>();
    const signal = AbortSignal.timeout(stockingMs);
    const fetcher = new PackageFetcher(grant, gateway.relay, gateway.side(context.req.param("side")), signal);
    await gateway.cdn.stock(links, fetcher, signal);
    return context.json({});
  });
  app.get("/sides/:side/calls", (context) =>
    context.json(gateway.side(context.req.param("side")).callsSince(Number(context.req.query("since")))),
  );
  app.delete("/sides/:side/mails", (context) => context.json(gateway.side(context.req.param("side")).takeMails()));
  app.delete("/sides/:side/spans", (context) => context.json(gateway.side(context.req.param("side")).takeSpans()));

  // The browser's outbound calls arrive through the runner, which names the side.
  serveTunnels(server, tokenDigest, async (target) => {
    const side = gateway.sides.get(target.split(":")[0] ?? "");
    return side && ((socket) => gateway.accept(socket, { side, from: "browser" }));
  });
  return server;
}
