import { Readable } from "node:stream";
import type { ReadableStream } from "node:stream/web";
import semver from "semver";
import { z } from "zod";
import { DownloadRefused } from "../../lib/outbound.ts";
import { messageOf } from "../../lib/text.ts";
import type { CdnPackage } from "./cdn-package.ts";
import { DownloadRules, type Relay } from "./download-rules.ts";
import type { DownloadGrant } from "./protocol.ts";
import type { SideState } from "./side-state.ts";

const maxDownloadBytes = 16 * 1024 * 1024;
const maxRedirects = 3;
const shortListing = "application/vnd.npm.install-v1+json, application/json;q=0.8";

const listingSchema = z.object({
  "dist-tags": z.record(z.string(), z.string()).default({}),
  versions: z.record(z.string(), z.object({ dist: z.object({ tarball: z.string() }) })),
});

/** Fetches packages from the toolchain's npm registry under the rules of an install, and records each download. */
export class PackageFetcher {
  readonly #registry: string | undefined;
  readonly #rules: DownloadRules;
  readonly #relay: Relay;
  readonly #side: SideState;
  readonly #signal: AbortSignal;

  constructor(grant: DownloadGrant, relay: Relay, side: SideState, signal: AbortSignal) {
    const own = grant.registries.find(({ kind }) => kind === "npm")?.url.replace(/\/?$/, "/");
    this.#registry = own ?? grant.mirrors?.npm;
    this.#rules = new DownloadRules(grant, relay);
    this.#relay = relay;
    this.#side = side;
    this.#signal = signal;
  }

  /** `wanted` is a version, a range or a tag. It throws where there is no such package to be had. */
  async fetch(name: string, wanted: string): Promise<CdnPackage> {
    if (!this.#registry) throw new Error("the toolchain has no npm registry");
    const listing = await this.#get(new URL(name.replace("/", "%2f"), this.#registry), shortListing);
    const { "dist-tags": tags, versions } = listingSchema.parse(JSON.parse(listing.toString()));
    // As for npm, the latest release comes before a higher version that fits too.
    const latest = tags.latest && semver.satisfies(tags.latest, wanted) ? tags.latest : undefined;
    const tagged = Object.hasOwn(tags, wanted) ? tags[wanted] : undefined;
    const version = tagged ?? latest ?? semver.maxSatisfying(Object.keys(versions), wanted);
    const address = version && versions[version]?.dist.tarball;
    if (!version || !address) throw new Error("the registry has no such version");
    return { name, version, tarball: await this.#get(new URL(address), "*/*") };
  }

  async #get(asked: URL, accept: string, redirectsLeft = maxRedirects): Promise<Buffer> {
    this.#signal.throwIfAborted();
    const url = (await this.#rules.detourFor(asked))?.url ?? asked;
    const call = { from: "server" as const, host: url.host, request: `GET ${url.pathname}` };
    const { response, body } = await this.#download(url, accept).catch((error) => {
      const outcome = error instanceof DownloadRefused ? "download-refused" : "download-failed";
      this.#side.record({ ...call, outcome, detail: messageOf(error) });
      throw error;
    });
    this.#side.record({ ...call, outcome: "downloaded", status: response.status });
    if (response.ok) return body;
    const location = response.headers.get("location");
    if (!location || redirectsLeft === 0) throw new Error(`the registry answered ${response.status}`);
    this.#rules.noteReply(url, response);
    return this.#get(new URL(location.replace(/#.*/, ""), url), accept, redirectsLeft - 1);
  }

  async #download(url: URL, accept: string): Promise<{ response: Response; body: Buffer }> {
    const source = await this.#rules.sourceOf(url);
    if (!source) throw new DownloadRefused("the host is not allowed; list it under downloads: on the base branch");
    const response = await this.#relay({ method: "GET", url, headers: new Headers({ accept }) }, source);
    const stream = response.body && Readable.fromWeb(response.body as ReadableStream, { signal: this.#signal });
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of stream ?? []) {
      size += chunk.length;
      if (size > maxDownloadBytes) throw new DownloadRefused(`${url.pathname} is too large to stand in for a CDN`);
      chunks.push(chunk);
    }
    return { response, body: Buffer.concat(chunks) };
  }
}
