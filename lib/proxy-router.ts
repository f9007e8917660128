import { Agent, Dispatcher, Pool, ProxyAgent, setGlobalDispatcher } from "undici";
import type { Proxying, ProxyServer } from "./proxy.ts";

const tunnelTimeoutMs = 30_000;

/** Connections to a proxy. undici alone would report a refused tunnel as an aborted request, and name no host. */
function tunnelsOf(origin: URL, options: object): Dispatcher {
  const pool = new Pool(origin, { ...options, headersTimeout: tunnelTimeoutMs });
  const open = pool.connect.bind(pool);
  const connect = async (tunnel: Dispatcher.ConnectOptions) => {
    const reply = await open(tunnel);
    if (reply.statusCode === 200) return reply;
    reply.socket.on("error", () => {}).destroy();
    const cause = reply.statusCode === 407 ? ": it wants a login, or another one" : "";
    throw new Error(`The proxy ${origin.host} answered ${reply.statusCode} for ${tunnel.path}${cause}`);
  };
  return Object.assign(pool, { connect });
}

/** Sends each request directly, or through the proxy for its URL. */
export class ProxyRouter extends Dispatcher {
  readonly #proxying: Proxying | undefined;
  readonly #alwaysTunnels: boolean;
  readonly #direct = new Agent();
  readonly #proxied = new Map<ProxyServer, Dispatcher>();

  /** Many proxies open tunnels to port 443 alone, so plain HTTP is handed over as it is unless `alwaysTunnels`. */
  constructor(proxying: Proxying | undefined, { alwaysTunnels = false } = {}) {
    super();
    this.#alwaysTunnels = alwaysTunnels;
    this.#proxying = proxying;
  }

  override dispatch(options: Dispatcher.DispatchOptions, handler: Dispatcher.DispatchHandler): boolean {
    const server = this.#proxying?.serverFor(new URL(String(options.origin)));
    if (!server) return this.#direct.dispatch(options, handler);
    const agent =
      this.#proxied.get(server) ??
      new ProxyAgent({
        uri: server.origin,
        token: server.authorization,
        proxyTunnel: this.#alwaysTunnels,
        clientFactory: tunnelsOf,
      });
    this.#proxied.set(server, agent);
    return agent.dispatch(options, handler);
  }

  override async destroy(): Promise<void> {
    await Promise.all([this.#direct, ...this.#proxied.values()].map((agent) => agent.destroy()));
  }
}

/** For `fetch`, and for each call of undici that brings no dispatcher of its own. */
export const proxyAllRequests = (proxying: Proxying): void => setGlobalDispatcher(new ProxyRouter(proxying));
