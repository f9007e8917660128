import type { IncomingMessage } from "node:http";
import type { Duplex } from "node:stream";
import { Hono } from "hono";
import { createWebSocketStream, WebSocketServer } from "ws";
import { z } from "zod";
import { maxUploadBytes, accessRoutes as routes } from "../../crds/access-api.ts";
import { upTo } from "../../lib/bytes.ts";
import { splice } from "../../lib/sockets.ts";
import { findKeptHead } from "../preview/tunnel.ts";
import type { AttemptId } from "../run/attempt-id.ts";
import { Trail } from "../sign-on/trail.ts";
import type { Signer } from "../signer.ts";
import { bodyOf, validated } from "./bodies.ts";
import type { ServerDeps } from "./deps.ts";
import { answerErrors, refusal } from "./errors.ts";
import { serveEvidence } from "./evidence.ts";

type Deps = Pick<ServerDeps, "signer" | "store" | "log" | "onChange" | "runs" | "audit">;

function attemptOf(signer: Signer, path: string): AttemptId | undefined {
  const [, uid = "", attempt, signature = ""] = /^\/access\/([\w-]+)\/(\d+)\/(\w+)\//.exec(path) ?? [];
  const id = { uid, attempt: Number(attempt) };
  return signer.isSignature("access", id, signature) ? id : undefined;
}

/** What the CLI does with a run. Whoever may read the resource has the URL, so it asks for no sign-on. */
export function accessServer(deps: Deps) {
  const { signer, store } = deps;
  const trail = new Trail(deps);
  return new Hono<{ Variables: { id: AttemptId } }>()
    .basePath("/access/:uid/:attempt/:signature")
    .use(async (c, next) => {
      const id = attemptOf(signer, c.req.path);
      if (!id) {
        trail.refused({ what: "run" }, "the link is not signed");
        throw refusal(404, { message: "No run has this address." });
      }
      c.set("id", id);
      c.header("cache-control", "private, no-store");
      await next();
    })
    .get(routes.log, async (c) => {
      const offset = validated(z.int().min(0), Number(c.req.query("offset") ?? 0));
      trail.viewed({ what: "log", ...c.var.id });
      return c.text(String(await store.attempt(c.var.id).log.readFrom(offset)));
    })
    .put(routes.upload, async (c) => {
      const wanted = await store.attempt(c.var.id).wantedUpload.read();
      if (!wanted) throw refusal(409, { message: "The run is not waiting for an upload." });
      await store.upload(c.var.id.uid, wanted.trees).write(upTo(maxUploadBytes, bodyOf(c)));
      deps.onChange(wanted.run);
      return c.body(null, 204);
    })
    .get(routes.evidence, async (c) => c.json(await store.attempt(c.var.id).evidence.paths()))
    .get(`${routes.evidence}/:path{.+}`, (c) => {
      trail.viewed({ what: "evidence", ...c.var.id });
      return serveEvidence(c, deps, c.var.id, c.req.param("path"));
    })
    .get(routes.preview, async (c) => {
      const head = await findKeptHead(deps, c.var.id);
      if (!head) throw refusal(404, { message: "Head is not up." });
      return c.json(head.ports);
    })
    .onError(answerErrors(deps.log));
}

/** For a server's `upgrade` event. WebSockets pass through any Ingress, which CONNECT does not. */
export function accessTunnels(deps: Deps) {
  const sockets = new WebSocketServer({ noServer: true, maxPayload: 2 ** 20 });
  const trail = new Trail(deps);
  const connect = async (path: string) => {
    const { pathname, searchParams } = new URL(path, "http://operator");
    const [id, target] = [attemptOf(deps.signer, pathname), searchParams.get("target") ?? ""];
    if (!id) return void trail.refused({ what: "tunnel" }, "the link is not signed");
    if (!pathname.endsWith(routes.tunnel) || !/^[\w.:[\]-]+:\d+$/.test(target)) return undefined;
    const head = await findKeptHead(deps, id);
    if (head) trail.viewed({ what: "tunnel", ...id });
    return head?.connect(target);
  };
  return async (request: IncomingMessage, socket: Duplex, head: Buffer) => {
    socket.on("error", () => socket.destroy());
    const upstream = await connect(request.url ?? "").catch(() => undefined);
    if (!upstream) return void socket.end("HTTP/1.1 404 Not Found\r\n\r\n");
    if (socket.destroyed) return void upstream.destroy();
    socket.on("close", () => upstream.end());
    sockets.handleUpgrade(request, socket, head, (webSocket) => splice(createWebSocketStream(webSocket), upstream));
  };
}
