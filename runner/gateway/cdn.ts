import { createHash } from "node:crypto";
import { once } from "node:events";
import { getMimeType } from "hono/utils/mime";
import type { PackageFetcher } from "./cdn-fetch.ts";
import { type Found, findCdnFile } from "./cdn-files.ts";
import { linkOf } from "./cdn-links.ts";
import type { CdnPackage } from "./cdn-package.ts";
import { type CdnFile, readCdnUrl } from "./cdn-urls.ts";
import type { CdnLink } from "./protocol.ts";

// In a cluster, all of this is held in a small pod.
const maxPackages = 40;
const maxStockBytes = 48 * 1024 * 1024;
const maxKeptFiles = 500;
const maxKeptBytes = 16 * 1024 * 1024;
const parallelFetches = 2;

const keyOf = ({ name, wanted }: Pick<CdnFile, "name" | "wanted">) => `${name}@${wanted}`;

/**
 * Stands in for the public CDNs that serve npm packages. Only `stock` can fetch: were a request able to, a page could
 * send data out in the name of a package.
 */
export class Cdn {
  readonly #packages = new Map<string, CdnPackage>();
  readonly #hashes = new Map<string, string[]>();
  readonly #found = new Map<string, Found>();
  #stockBytes = 0;
  #keptBytes = 0;

  /** Fetches the packages of these links until `signal` ends it. */
  async stock(links: CdnLink[], fetcher: PackageFetcher, signal: AbortSignal): Promise<void> {
    for (const { url, hashes } of links) this.#hashes.set(url, hashes);
    const files = new Map(
      links.flatMap(({ url }) => readCdnUrl(new URL(url)) ?? []).map((file) => [keyOf(file), file]),
    );
    const queue = [...files].slice(0, maxPackages).values();
    const work = async () => {
      for (const [key, { name, wanted }] of queue) {
        // The report names the host, should a page ask for a package that could not be had.
        const pack = await fetcher.fetch(name, wanted).catch(() => undefined);
        if (pack && !signal.aborted) this.#keep(key, pack);
      }
    };
    await Promise.race([Promise.all(Array.from({ length: parallelFetches }, work)), once(signal, "abort")]);
  }

  /** Nothing where it cannot tell what the CDN would answer. The call is then refused, and no change is blamed. */
  async answer(url: URL): Promise<{ response: Response; detail: string } | undefined> {
    const file = readCdnUrl(url);
    const pack = file && this.#packages.get(keyOf(file));
    if (!file || !pack) return undefined;
    const found = await this.#find(linkOf(url), pack, file);
    const source = `${pack.name}@${pack.version}`;
    const detail = `from the npm package ${source}`;
    if (found.kind === "unknown") return undefined;
    if (found.kind === "missing") return { response: new Response(`Not found in ${source}`, { status: 404 }), detail };
    if (!found.isExact && !holdsFor(this.#hashes.get(linkOf(url)) ?? [], found.content)) return undefined;
    // What the file imports is relative to where it really is.
    if (file.mirror === "unpkg" && found.path !== file.paths[0]) {
      const location = `/${source}/${encodeURI(found.path)}`;
      return { response: new Response(null, { status: 302, headers: { location } }), detail };
    }
    const type = getMimeType(found.path.replace(/\.cjs$/, ".js")) ?? "application/octet-stream";
    return { response: new Response(new Uint8Array(found.content), { headers: { "content-type": type } }), detail };
  }

  #keep(key: string, pack: CdnPackage): void {
    const exact = keyOf({ name: pack.name, wanted: pack.version });
    const known = this.#packages.get(exact);
    if (!known && this.#stockBytes + pack.tarball.length > maxStockBytes) return;
    if (!known) this.#stockBytes += pack.tarball.length;
    for (const name of [key, exact]) this.#packages.set(name, known ?? pack);
  }

  /** Every pass asks for the same files again, and each search unpacks a whole package. */
  async #find(link: string, pack: CdnPackage, file: CdnFile): Promise<Found> {
    const known = this.#found.get(link);
    if (known) return known;
    const found = await findCdnFile(pack, file).catch((): Found => ({ kind: "unknown" }));
    const size = found.kind === "file" ? found.content.length : 0;
    if (this.#found.size < maxKeptFiles && this.#keptBytes + size <= maxKeptBytes && !this.#found.has(link)) {
      this.#found.set(link, found);
      this.#keptBytes += size;
    }
    return found;
  }
}

/** Whether a browser that checks these integrity hashes would take the content. */
function holdsFor(hashes: string[], content: Buffer): boolean {
  const digests = ["sha256", "sha384", "sha512"].map(
    (algorithm) => `${algorithm}-${createHash(algorithm).update(content).digest("base64")}`,
  );
  return hashes.length === 0 || hashes.some((hash) => digests.includes(hash));
}
