import { type DownloadRequest, hostMatches } from "../../lib/download.ts";
import type { DownloadGrant, Registry } from "./protocol.ts";

/** Who vouches for a URL. Locally, all but `config` may be private addresses; in a cluster the operator decides. */
export type DownloadSource = "registry" | "admin" | "config";
export type Relay = (request: DownloadRequest, source: DownloadSource) => Promise<Response>;

// A package that every mirror has shows where a registry keeps its files. The packages that a branch asks for would
// not do: their authors choose the links in them.
const fileHostProbes: Partial<Record<Registry["kind"], { path: string; links: RegExp }>> = {
  npm: { path: "ms", links: /"tarball":\s*"(https?:\/\/[^"/]+)/g },
  yarn: { path: "ms", links: /"tarball":\s*"(https?:\/\/[^"/]+)/g },
  pip: { path: "six/", links: /href="(https?:\/\/[^"/]+)[^"]*\.(?:whl|tar\.gz)/g },
};

/** Says which URLs a side may download while it installs and builds. */
export class DownloadRules {
  readonly #grant: DownloadGrant;
  readonly #relay: Relay;
  readonly #redirects = new Set<string>();
  #fileOrigins: Promise<string[]> | undefined;

  constructor(grant: DownloadGrant, relay: Relay) {
    this.#grant = grant;
    this.#relay = relay;
  }

  async sourceOf(url: URL): Promise<DownloadSource | undefined> {
    const { registries, adminHosts, configHosts } = this.#grant;
    if (adminHosts.some((host) => hostMatches(host, url))) return "admin";
    if (registries.some((registry) => new URL(registry.url).origin === url.origin)) return "registry";
    if (this.#redirects.has(url.href)) return "registry";
    this.#fileOrigins ??= Promise.all(registries.map((registry) => this.#probe(registry))).then((all) => all.flat());
    if ((await this.#fileOrigins).includes(url.origin)) return "registry";
    return configHosts.some((host) => hostMatches(host, url)) ? "config" : undefined;
  }

  /** A registry may send a client to its storage: that one URL is then allowed, and no other on its host. */
  noteReply(url: URL, response: Response): void {
    const location = response.headers.get("location");
    const fromRegistry = this.#grant.registries.some((registry) => new URL(registry.url).origin === url.origin);
    if (!fromRegistry || !location || !URL.canParse(location, url)) return;
    // A client does not send the fragment, which often holds a checksum.
    this.#redirects.add(new URL(location, url).href.replace(/#.*/, ""));
  }

  async #probe({ kind, url }: Registry): Promise<string[]> {
    const probe = fileHostProbes[kind];
    if (!probe) return [];
    try {
      const page = new URL(probe.path, url.replace(/\/?$/, "/"));
      const response = await this.#relay({ method: "GET", url: page, headers: new Headers() }, "registry");
      const links = [...(await response.text()).matchAll(probe.links)];
      return [...new Set(links.map(([, origin = ""]) => new URL(origin).origin))];
    } catch {
      // Without its file hosts a registry still serves its own, and a refusal names what else to allow.
      return [];
    }
  }
}
