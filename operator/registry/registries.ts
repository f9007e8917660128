import { defaultImageHost, type ImageReference } from "../../lib/image-reference.ts";
import { Outbound } from "../../lib/outbound.ts";
import type { Proxying } from "../../lib/proxy.ts";
import { type ImageSettings, inMirror } from "../air-gap/image-mirror.ts";
import type { Client, Logins } from "./logins.ts";
import { ImageRepository } from "./repository.ts";

/** Image registries, as each run may see them. */
export class Registries {
  readonly #settings: ImageSettings;
  readonly #logins: Logins;
  readonly #outbound: Outbound;

  constructor(settings: ImageSettings, logins: Logins, proxying?: Proxying) {
    this.#settings = settings;
    this.#logins = logins;
    this.#outbound = new Outbound(proxying);
  }

  /** False where the host has only logins that do not serve this client. */
  admits(host: string, client: Client): boolean {
    const entry = this.#entryFor(host, client);
    return !entry || this.#logins.serves(entry, client);
  }

  async repository(wanted: Omit<ImageReference, "version">, client: Client): Promise<ImageRepository> {
    const mirrored = inMirror(this.#settings, wanted);
    const { host, name } = mirrored ?? wanted;
    const entry = this.#entryFor(host, client);
    return new ImageRepository(this.#outbound, {
      url: new URL(`/v2/${name}/`, entry?.url ?? `https://${host === defaultImageHost ? "registry-1." : ""}${host}`),
      name,
      isListed: entry !== undefined || mirrored !== undefined,
      login: await this.#logins.authorization(entry, client),
    });
  }

  #entryFor(host: string, client: Client) {
    const entries = this.#settings.registries.images.filter((entry) => entry.host === host);
    return entries.find((entry) => this.#logins.serves(entry, client)) ?? entries[0];
  }
}
