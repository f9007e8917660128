import { unescape as decoded } from "node:querystring";
import { addressOf, isWithin, portOf } from "./addresses.ts";
import { basicLogin } from "./token.ts";

export interface ProxyServer {
  origin: string;
  /** A Proxy-Authorization header. */
  authorization?: string;
}

/** How a process gets out of its network. */
export interface Proxying {
  /** Nothing where the URL is reached directly. */
  serverFor(url: URL): ProxyServer | undefined;
  /** Whether the proxy may be left to resolve a name that a branch chose, and so to keep it from private addresses. */
  refusesPrivateAddresses: boolean;
}

const thisMachine = ["localhost", "127.0.0.0/8", "::1"];

/** An entry is `*`, an address, a CIDR range, or a name with all below it. Any but a range may have a port. */
export function bypasses(noProxy: string[], url: URL): boolean {
  const address = addressOf(url);
  const name = url.hostname.replace(/\.$/, "");
  const port = portOf(url);
  return [...thisMachine, ...noProxy].some((entry) => {
    const [, bracketed, plain, onlyPort = port] = /^(?:\[(.+)\]|([^:]+))(?::(\d+))?$/.exec(entry) ?? [];
    const host = (bracketed ?? plain ?? entry).toLowerCase().replace(/^\*?\./, "");
    if (onlyPort !== port) return false;
    return host === "*" || (address ? isWithin(address, host) : `.${name}`.endsWith(`.${host}`));
  });
}

type Variables = Record<string, string | undefined>;

/** As curl and git read them: lower case first, and a missing scheme means http. */
function serverIn(env: Variables, name: string): ProxyServer | "unusable" | undefined {
  const text = env[name.toLowerCase()] || env[name];
  if (!text) return undefined;
  const url = URL.parse(text.includes("://") ? text : `http://${text}`);
  if (!url || !/^https?:$/.test(url.protocol)) return "unusable";
  const { origin, username, password } = url;
  return { origin, authorization: username ? basicLogin(decoded(username), decoded(password)) : undefined };
}

const variables = ["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"];

export const unusableProxyVariables = (env: Variables): string[] =>
  variables.filter((name) => serverIn(env, name) === "unusable");

/** The user's own proxy, which is trusted with names as it is by their other tools. */
export function proxyingFrom(env: Variables): Proxying | undefined {
  const [http, https, all] = variables
    .map((name) => serverIn(env, name))
    .map((one) => (one === "unusable" ? undefined : one));
  if (!http && !https && !all) return undefined;
  const noProxy = (env.no_proxy || env.NO_PROXY || "").split(/[\s,]+/).filter(Boolean);
  return {
    serverFor: (url) => (bypasses(noProxy, url) ? undefined : ((url.protocol === "https:" ? https : http) ?? all)),
    refusesPrivateAddresses: true,
  };
}
