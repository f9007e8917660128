import { createServer, type IncomingMessage, request } from "node:http";
import { connect, type Socket } from "node:net";
import { createServer as createTlsServer } from "node:tls";
import { listen, splice } from "../../lib/sockets.ts";
import { basicLogin } from "../../lib/token.ts";
import { createAuthority } from "../../runner/gateway/authority.ts";

export const proxyLogin = { username: "trialrun", password: "p@ss:word of the/proxy" };

/** git sends its login only once it has been told how. */
const challenge = 'Proxy-Authenticate: Basic realm="company"\r\nConnection: close\r\n';

/**
 * A company's proxy, which wants `proxyLogin`, with the company's network behind it. `sites` has the plain HTTP server
 * for each name. At port 443 it is reached through TLS, under a private CA. The proxy resolves no name, and connects
 * to nothing else.
 */
export async function startProxy(sites: Record<string, { host?: string; port: number }>, host = "127.0.0.1") {
  /** "CONNECT HOST:PORT" or "METHOD ORIGIN", for all that was asked of it. */
  const asked: string[] = [];
  const placeOf = (name: string) => ({ host: "127.0.0.1", ...sites[name] }) as { host: string; port: number };
  const refusalOf = ({ headers }: IncomingMessage, name: string) => {
    if (headers["proxy-authorization"] !== basicLogin(proxyLogin.username, proxyLogin.password)) return 407;
    return Object.hasOwn(sites, name) ? undefined : 403;
  };

  const authority = await createAuthority();
  const tls = createTlsServer(
    { SNICallback: (name, done) => void authority.contextFor(name).then((context) => done(null, context)) },
    (socket) => splice(socket, connect(placeOf(String(Reflect.get(socket, "servername"))))),
  );
  const secure = await listen(tls, { host: "127.0.0.1", port: 0 });

  const server = createServer((incoming, outgoing) => {
    const { origin, hostname, pathname, search } = new URL(incoming.url ?? "");
    asked.push(`${incoming.method} ${origin}`);
    const refusal = refusalOf(incoming, hostname);
    if (refusal) return void outgoing.writeHead(refusal).end("Refused");
    const { "proxy-authorization": _, ...headers } = incoming.headers;
    const call = request({ ...placeOf(hostname), method: incoming.method, path: pathname + search, headers }, (reply) =>
      reply.pipe(outgoing.writeHead(reply.statusCode ?? 502, reply.headers)),
    );
    incoming.pipe(call.on("error", () => outgoing.destroy()));
  }).on("connect", (incoming: IncomingMessage, socket: Socket) => {
    const [name = "", port] = (incoming.url ?? "").split(":");
    asked.push(`CONNECT ${incoming.url}`);
    const refusal = refusalOf(incoming, name);
    if (refusal) return void socket.end(`HTTP/1.1 ${refusal} Refused\r\n${challenge}\r\n`);
    socket.write("HTTP/1.1 200 Open\r\n\r\n");
    splice(socket, connect(port === "443" ? { host: "127.0.0.1", port: secure.port } : placeOf(name)));
  });
  const { port, close } = await listen(server, { host, port: 0 });

  const url = `http://${host}:${port}`;
  const login = [proxyLogin.username, proxyLogin.password].map(encodeURIComponent).join(":");
  return {
    url,
    urlWithLogin: url.replace("//", `//${login}@`),
    certificatePem: authority.certificatePem,
    asked,
    /** Each once, in order of the alphabet. */
    seen: () => [...new Set(asked)].sort(),
    close: async () => void (await Promise.all([close(), secure.close()])),
  };
}
