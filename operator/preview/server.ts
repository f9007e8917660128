import {
  createServer,
  type IncomingHttpHeaders,
  type IncomingMessage,
  request,
  type Server,
  ServerResponse,
} from "node:http";
import type { Socket } from "node:net";
import { pipeline } from "node:stream";
import { splice } from "../../lib/sockets.ts";
import type { ServerDeps } from "../server/deps.ts";
import { isSignOnCookie } from "../sign-on/cookies.ts";
import { attemptAt, keyName } from "./address.ts";
import { type Door, type DoorDeps, doorFor } from "./doors.ts";
import { findKeptHead } from "./tunnel.ts";

type Deps = DoorDeps & Pick<ServerDeps, "store" | "log">;

const isOurs = (pair: string) => pair.startsWith(`${keyName}=`) || isSignOnCookie(pair);

/** Headers by which a reply has a cache before the operator ignore Cache-Control, or has nginx serve another path. */
const ordersToProxies = /^((.+-)?cdn-cache-control|surrogate-control|edge-control|x-accel-(expires|redirect))$/;

/** Serves the main service of each kept head at a host of its own. The app sees itself on localhost, as in the run. */
export function createPreviewServer(deps: Deps): Server {
  const door = doorFor(deps);
  const serve = (incoming: IncomingMessage, response: ServerResponse) =>
    relay(deps, door, incoming, response).catch((error) => {
      deps.log.warn({ err: error }, "A request for a preview failed");
      response.destroy();
    });
  return createServer(serve).on("upgrade", (incoming: IncomingMessage, socket: Socket, head: Buffer) => {
    socket.on("error", () => socket.destroy()).unshift(head);
    const response = new ServerResponse(incoming).on("finish", () => socket.end());
    response.assignSocket(socket);
    void serve(incoming, response);
  });
}

async function relay(deps: Deps, door: Door, incoming: IncomingMessage, response: ServerResponse): Promise<void> {
  const { previews, signOn } = deps.settings;
  const say = (status: number, text: string) =>
    void response.writeHead(status, { "content-type": "text/plain; charset=utf-8" }).end(`${text}\n`);
  const { host = "", cookie = "" } = incoming.headers;
  const id = attemptAt(host, previews);
  if (!id || !incoming.url?.startsWith("/")) return say(404, "No preview has this address.");

  const outer = `${previews.scheme}://${host}`;
  const url = new URL(outer + incoming.url);
  const answer = await door(incoming, url, id);
  if (answer.kind === "refused") return say(answer.status, answer.text);
  if (answer.kind === "sent") {
    const headers = { location: answer.location, "set-cookie": answer.cookie, "cache-control": "no-store" };
    return void response.writeHead(303, headers).end();
  }

  const head = await findKeptHead(deps, id);
  if (!head) return say(404, "This preview is not up. It lasts for the run's spec.keepFor.");
  const port = head.ports[0]?.port;
  const socket = await head.connect(`localhost:${port}`);
  if (!socket) return say(502, "The app does not answer.");
  if (incoming.socket.destroyed) return void socket.destroy();

  const inner = new URL(`http://localhost:${port}`);
  const headers = withOrigin(incoming.headers, ["origin", "referer"], outer, inner.origin);
  // The app would build its links from these, or refuse a host that it does not know.
  for (const name of Object.keys(headers)) if (/^(x-forwarded-|forwarded$|cookie$)/.test(name)) delete headers[name];
  const appCookies = cookie
    .split(/;\s*/)
    .filter((pair) => !isOurs(pair))
    .join("; ");
  if (appCookies) headers.cookie = appCookies;
  const outgoing = request({
    method: incoming.method,
    path: incoming.url,
    headers: { ...headers, host: inner.host },
    createConnection: () => socket,
  });
  const writeHead = ({ statusCode = 502, headers }: IncomingMessage) => {
    const { "set-cookie": set = [], ...others } = withOrigin(headers, ["location"], inner.origin, outer);
    for (const name of Object.keys(others)) if (ordersToProxies.test(name)) delete others[name];
    // With a domain, a cookie would reach the other previews.
    return response.writeHead(statusCode, {
      ...others,
      "set-cookie": set.filter((one) => !isSignOnCookie(one)).map((one) => one.replace(/;\s*domain\s*=[^;]*/gi, "")),
      "x-robots-tag": "noindex",
      // A shared cache before the operator would answer without asking who is there.
      ...((signOn || !previews.public) && { "cache-control": "private, no-cache" }),
    });
  };
  // Node throws at a status or a header that it would not send, and the app chooses those.
  const pass = (reply: IncomingMessage, goOn: () => void) => {
    try {
      writeHead(reply).flushHeaders();
      goOn();
    } catch {
      response.destroy();
    }
  };
  outgoing
    .on("response", (reply) => pass(reply, () => pipeline(reply, response, () => socket.destroy())))
    .on("upgrade", (reply, _, first) => {
      socket.unshift(first);
      pass(reply, () => splice(incoming.socket, socket));
    })
    .on("error", () => (response.headersSent ? response.destroy() : say(502, "The app does not answer.")));
  response.on("close", () => socket.destroy());
  incoming.pipe(outgoing);
}

function withOrigin(headers: IncomingHttpHeaders, names: string[], from: string, to: string): IncomingHttpHeaders {
  const moved = names.flatMap((name) => {
    const value = String(headers[name]);
    return value === from || value.startsWith(`${from}/`) ? [[name, to + value.slice(from.length)]] : [];
  });
  return { ...headers, ...Object.fromEntries(moved) };
}
