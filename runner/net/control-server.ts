import { createServer, type Server } from "node:http";
import { getRequestListener, type HttpBindings } from "@hono/node-server";
import { Hono } from "hono";
import { messageOf } from "../../lib/text.ts";
import { presentsToken } from "../../lib/token.ts";

export type ControlApp = Hono<{ Bindings: HttpBindings }>;

/** The other end of a `ControlClient`. Add the routes to `app`. */
export function createControlServer(tokenDigest: string): { app: ControlApp; server: Server } {
  const app: ControlApp = new Hono();
  app.use(async (context, next) =>
    presentsToken(context.req.header("authorization"), tokenDigest) ? next() : context.text("wrong token", 401),
  );
  app.onError((error, context) => context.text(messageOf(error), 500));
  const listener = getRequestListener(app.fetch, { overrideGlobalObjects: false });
  // The client closes idle connections long before this, so the two never race.
  return { app, server: createServer({ requestTimeout: 0, keepAliveTimeout: 3_600_000 }, listener) };
}
