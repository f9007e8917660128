import { defaultImageHost, type ImageReference } from "../../lib/image-reference.ts";
import { Outbound } from "../../lib/outbound.ts";
import type { Settings } from "../settings.ts";
import type { Client, Logins } from "./logins.ts";
import { ImageRepository } from "./repository.ts";

/** Image registries, as each run may see them. */
export class Registries {
  readonly #listed: Settings["registries"]["images"];
  readonly #logins: Logins;
  readonly #outbound = new Outbound();

  constructor({ registries }: Settings, logins: Logins) {
    this.#listed = registries.images;
    this.#logins = logins;
  }

  /** False where the host has only logins that do not serve this client. */
  admits(host: string, client: Client): boolean {
    const entry = this.#entryFor(host, client);
    return !entry || this.#logins.serves(entry, client);
  }

  async repository({ host, name }: Omit<ImageReference, "version">, client: Client): Promise<ImageRepository> {
    const entry = this.#entryFor(host, client);
    return new ImageRepository(this.#outbound, {
      url: new URL(`/v2/${name}/`, entry?.url ?? `https://${host === defaultImageHost ? "registry-1." : ""}${host}`),
      name,
      isListed: entry !== undefined,
      login: await this.#logins.authorization(entry, client),
    });
  }

  #entryFor(host: string, client: Client) {
    const entries = this.#listed.filter((entry) => entry.host === host);
    return entries.find((entry) => this.#logins.serves(entry, client)) ?? entries[0];
  }
}
