import { hostMatches } from "../../lib/addresses.ts";
import type { DownloadRequest } from "../../lib/download.ts";
import { type Detour, lockfileDetour, mirrorOf, registryDetour } from "./package-mirror.ts";
import type { DownloadGrant, Registry } from "./protocol.ts";

/** Who vouches for a URL. Locally, all but `config` may be private addresses; in a cluster the operator decides. */
export type DownloadSource = "registry" | "admin" | "config";
/** It calls `onOutage` when it begins to wait for the operator. */
export type Relay = (request: DownloadRequest, source: DownloadSource, onOutage?: () => void) => Promise<Response>;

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
  /** The toolchain's registries, less those that the administrator has listed: a mirror stands in for these alone. */
  readonly #unlisted: Registry[];
  /** Where downloads really go. */
  readonly #registries: Registry[];
  readonly #relay: Relay;
  readonly #redirects = new Set<string>();
  #fileOrigins: Promise<string[]> | undefined;

  constructor(grant: DownloadGrant, relay: Relay) {
    this.#grant = grant;
    this.#unlisted = grant.registries.filter(({ url }) => !this.#isListed(new URL(url)));
    this.#registries = grant.registries.map((registry) => {
      const mirror = this.#unlisted.includes(registry) && mirrorOf(registry, grant.mirrors ?? {});
      return mirror ? { ...registry, url: mirror } : registry;
    });
    this.#relay = relay;
  }

  /** Where a package mirror has what the URL names. That place is then checked like any other. */
  async detourFor(url: URL): Promise<Detour | undefined> {
    const { mirrors } = this.#grant;
    if (!mirrors || this.#isListed(url)) return undefined;
    const detour = registryDetour(url, this.#unlisted, mirrors);
    if (detour || (await this.sourceOf(url))) return detour;
    return lockfileDetour(url, mirrors, (page) => this.#read(page));
  }

  async sourceOf(url: URL): Promise<DownloadSource | undefined> {
    const registries = this.#registries;
    if (this.#isListed(url)) return "admin";
    if (registries.some((registry) => new URL(registry.url).origin === url.origin)) return "registry";
    if (this.#redirects.has(url.href)) return "registry";
    this.#fileOrigins ??= Promise.all(registries.map((registry) => this.#probe(registry))).then((all) => all.flat());
    if ((await this.#fileOrigins).includes(url.origin)) return "registry";
    return this.#grant.configHosts.some((host) => hostMatches(host, url)) ? "config" : undefined;
  }

  /** A registry may send a client to its storage: that one URL is then allowed, and no other on its host. */
  noteReply(url: URL, response: Response): void {
    const location = response.headers.get("location");
    const fromRegistry = this.#registries.some((registry) => new URL(registry.url).origin === url.origin);
    if (!fromRegistry || !location || !URL.canParse(location, url)) return;
    // A client does not send the fragment, which often holds a checksum.
    this.#redirects.add(new URL(location, url).href.replace(/#.*/, ""));
  }

  async #probe({ kind, url }: Registry): Promise<string[]> {
    const probe = fileHostProbes[kind];
    if (!probe) return [];
    try {
      const page = new URL(probe.path, url.replace(/\/?$/, "/"));
      const links = [...(await this.#read(page)).matchAll(probe.links)];
      return [...new Set(links.map(([, origin = ""]) => new URL(origin).origin))];
    } catch {
      // Without its file hosts a registry still serves its own, and a refusal names what else to allow.
      return [];
    }
  }

  async #read(page: URL): Promise<string> {
    return (await this.#relay({ method: "GET", url: page, headers: new Headers() }, "registry")).text();
  }

  #isListed(url: URL): boolean {
    return this.#grant.adminHosts.some((host) => hostMatches(host, url));
  }
}
