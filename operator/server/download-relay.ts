import type { Context } from "hono";
import { relayedHeader } from "../../crds/run-api.ts";
import { RunError } from "../../crds/verdict.ts";
import { hostMatches } from "../../lib/addresses.ts";
import { createDownloader, type Download } from "../../lib/download.ts";
import { throughCache } from "../../lib/download-cache.ts";
import type { FileCache } from "../../lib/file-cache.ts";
import { DownloadRefused } from "../../lib/outbound.ts";
import type { Proxying } from "../../lib/proxy.ts";
import { messageOf } from "../../lib/text.ts";
import { adminDownloadHosts } from "../air-gap/package-mirrors.ts";
import { bytesOf } from "../quantity.ts";
import type { Logins } from "../registry/logins.ts";
import type { Policy, Settings } from "../settings.ts";
import type { Caller, WithCaller } from "./caller.ts";
import { refusal } from "./errors.ts";

type Downloader = ReturnType<typeof createDownloader>;

/** A private registry may point to its storage, which the gateway would not allow. */
const toItsEnd =
  (download: Download, hops = 3): Download =>
  async (request) => {
    const reply = await download(request);
    const location = reply.headers.get("location");
    if (!location || reply.status < 300 || hops === 0) return reply;
    await reply.body?.cancel();
    return toItsEnd(download, hops - 1)({ ...request, url: new URL(location, request.url) });
  };

/** The gateway decides which hosts are allowed. This decides which addresses, and how many bytes for each attempt. */
export class DownloadRelay {
  readonly #policy: Policy;
  readonly #logins: Logins;
  readonly #cache: FileCache | undefined;
  readonly #proxying: Proxying | undefined;
  readonly #byRun = new Map<string, { attempt: number; downloader: Downloader }>();

  constructor(settings: Settings, logins: Logins, cache?: FileCache, proxying?: Proxying) {
    this.#policy = { ...settings.policy, downloadHosts: adminDownloadHosts(settings) };
    this.#logins = logins;
    this.#cache = cache;
    this.#proxying = proxying;
  }

  async handle(c: Context<WithCaller>): Promise<Response> {
    const url = c.req.query("url") ?? "";
    if (!URL.canParse(url)) throw refusal(400, { message: "The query needs a url." });
    const method = c.req.method === "HEAD" ? "HEAD" : "GET";
    try {
      const { download } = this.#downloaderFor(c.var.caller);
      const isPrivate = this.#logins.packageRegistryOf(new URL(url), c.var.caller.grant)?.secret;
      const fetch = isPrivate ? toItsEnd(download) : this.#cache ? throughCache(this.#cache, download) : download;
      const reply = await fetch({ method, url: new URL(url), headers: c.req.raw.headers });
      reply.headers.set(relayedHeader, "true");
      return reply;
    } catch (error) {
      if (error instanceof DownloadRefused || error instanceof RunError) throw refusal(403, { message: error.message });
      return c.json({ message: messageOf(error) }, 502);
    }
  }

  /** Cuts off what the run is still downloading. */
  release(uid: string): void {
    void this.#byRun.get(uid)?.downloader.close();
    this.#byRun.delete(uid);
  }

  #downloaderFor({ uid, attempt, grant }: Caller): Downloader {
    const known = this.#byRun.get(uid);
    if (known?.attempt === attempt) return known.downloader;
    this.release(uid);
    const registryOf = (url: URL) => this.#logins.packageRegistryOf(url, grant);
    const downloader = createDownloader({
      authorizationFor: (url) => this.#logins.authorization(registryOf(url), grant),
      allowsPrivate: (url) =>
        registryOf(url) !== undefined || this.#policy.downloadHosts.some((pattern) => hostMatches(pattern, url)),
      maxBytes: bytesOf(this.#policy.maxDownloadSize),
      proxying: this.#proxying,
    });
    this.#byRun.set(uid, { attempt, downloader });
    return downloader;
  }
}
