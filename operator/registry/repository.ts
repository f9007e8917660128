import type { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import type { Dispatcher } from "undici";
import { z } from "zod";
import type { Descriptor } from "../../crds/image.ts";
import { RunError } from "../../crds/verdict.ts";
import { upTo } from "../../lib/bytes.ts";
import { parseJson } from "../../lib/json.ts";
import { DownloadRefused, type Outbound, type OutboundOptions } from "../../lib/outbound.ts";
import { messageOf } from "../../lib/text.ts";

export const manifestType = "application/vnd.oci.image.manifest.v1+json";

const manifestTypes = [
  manifestType,
  "application/vnd.oci.image.index.v1+json",
  "application/vnd.docker.distribution.manifest.v2+json",
  "application/vnd.docker.distribution.manifest.list.v2+json",
];
const maxJsonBytes = 4 * 2 ** 20;
const maxRedirects = 5;
const tokenSchema = z.object({ token: z.string().optional(), access_token: z.string().optional() });

type Reply = Dispatcher.ResponseData;
type Call = Omit<OutboundOptions, "allowsPrivate">;

/** The registry is in trouble, which may pass. */
export class RegistryFailed extends Error {}

interface Place {
  /** Ends in /v2/NAME/. */
  url: URL;
  name: string;
  /** By the administrator, so it and the places that it points to may be private. */
  isListed: boolean;
  /** An Authorization header. */
  login?: string;
}

export const readSmall = (body: AsyncIterable<Uint8Array>): Promise<Buffer> => buffer(upTo(maxJsonBytes, body));

/** One repository of an image registry, by the OCI distribution specification. */
export class ImageRepository {
  readonly #outbound: Outbound;
  readonly #place: Place;
  #authorization: string | undefined;

  constructor(outbound: Outbound, place: Place) {
    this.#outbound = outbound;
    this.#place = place;
  }

  /** Nothing when it is missing or forbidden, which registries do not tell apart. */
  async get(kind: "manifests" | "blobs", version: string, method: "GET" | "HEAD" = "GET"): Promise<Reply | undefined> {
    let url = new URL(`${kind}/${version}`, this.#place.url);
    const call = { method, headers: { accept: kind === "manifests" ? manifestTypes.join(", ") : "*/*" } };
    let reply = await this.#authorized(url, call);
    for (let hops = 0; reply.headers.location && reply.statusCode >= 300 && hops < maxRedirects; hops++) {
      await reply.body.dump();
      url = new URL(String(reply.headers.location), url);
      reply = await this.#send(url, call);
    }
    if (reply.statusCode === 200) return reply;
    await reply.body.dump();
    if ([401, 403, 404].includes(reply.statusCode)) return undefined;
    throw this.#failed(`it answered ${reply.statusCode}`);
  }

  async has({ digest }: Descriptor): Promise<boolean> {
    const reply = await this.get("blobs", digest, "HEAD");
    await reply?.body.dump();
    return reply !== undefined;
  }

  /** The registry checks the content against the digest. */
  async putBlob({ digest, size }: Descriptor, body: Readable): Promise<void> {
    const start = new URL("blobs/uploads/", this.#place.url);
    const opened = await this.#accepted(this.#authorized(start, { method: "POST", headers: {} }));
    const url = new URL(String(opened.headers.location), start);
    url.searchParams.set("digest", digest);
    const headers = { "content-type": "application/octet-stream", "content-length": String(size) };
    await this.#accepted(this.#send(url, { method: "PUT", headers, body, headersTimeout: 600_000 }));
  }

  async putManifest(tag: string, body: string): Promise<void> {
    const url = new URL(`manifests/${tag}`, this.#place.url);
    await this.#accepted(this.#authorized(url, { method: "PUT", headers: { "content-type": manifestType }, body }));
  }

  async #accepted(sent: Promise<Reply>): Promise<Reply> {
    const reply = await sent;
    const text = (await readSmall(reply.body)).toString().slice(0, 300).trim();
    if (reply.statusCode < 300) return reply;
    if (reply.statusCode >= 500 || reply.statusCode === 429) throw this.#failed(`it answered ${reply.statusCode}`);
    throw new RunError(
      "BuildsNotAllowed",
      `The registry of the Helm value builds.repository refused a push with ${reply.statusCode}: ${text}`,
    );
  }

  /** Answers the registry's challenge, if it makes one. */
  async #authorized(url: URL, call: Call): Promise<Reply> {
    const reply = await this.#send(url, call);
    if (reply.statusCode !== 401) return reply;
    await reply.body.dump();
    const challenge = String(reply.headers["www-authenticate"]);
    const [realm, service] = ["realm", "service"].map(
      (name) => new RegExp(`\\b${name}="([^"]*)"`, "i").exec(challenge)?.[1],
    );
    const wantsToken =
      /^bearer /i.test(challenge) && realm && URL.canParse(realm) && !this.#place.login?.startsWith("Bearer ");
    const actions = ["GET", "HEAD"].includes(call.method) ? "pull" : "pull,push";
    this.#authorization = wantsToken ? await this.#token(new URL(realm), service, actions) : this.#place.login;
    return this.#send(url, call);
  }

  async #token(realm: URL, service: string | undefined, actions: string): Promise<string | undefined> {
    const { name, login } = this.#place;
    if (service) realm.searchParams.set("service", service);
    realm.searchParams.set("scope", `repository:${name}:${actions}`);
    const reply = await this.#request(realm, { method: "GET", headers: login ? { authorization: login } : {} });
    const { token, access_token = token } =
      tokenSchema.safeParse(parseJson((await readSmall(reply.body)).toString())).data ?? {};
    if (reply.statusCode >= 500 || reply.statusCode === 429)
      throw this.#failed(`its login answered ${reply.statusCode}`);
    return access_token && `Bearer ${access_token}`;
  }

  /** A store that the registry points to is not shown our token. */
  #send(url: URL, call: Call): Promise<Reply> {
    const authorization = url.origin === this.#place.url.origin && this.#authorization;
    return this.#request(url, { ...call, headers: { ...call.headers, ...(authorization && { authorization }) } });
  }

  #request(url: URL, call: Call): Promise<Reply> {
    const options = { headersTimeout: 20_000, ...call, allowsPrivate: this.#place.isListed };
    return this.#outbound.request(url, options).catch((error) => {
      if (error instanceof DownloadRefused)
        throw new RunError("ImageNotAllowed", `${error.message}, in the Helm value registries.images.`);
      // The name that does not resolve may be the proxy's.
      if (error.code === "ENOTFOUND" && error.hostname === url.hostname)
        throw new RunError("ImageNotFound", `The registry ${url.host} does not exist.`);
      throw this.#failed(messageOf(error));
    });
  }

  #failed(why: string): RegistryFailed {
    return new RegistryFailed(`The registry ${this.#place.url.host} cannot be used: ${why}`);
  }
}
