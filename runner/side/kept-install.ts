import { posix } from "node:path";
import { plainInstallInputs } from "../project/plain-install.ts";
import type { Source } from "../project/source.ts";
import type { Service } from "./service.ts";
import type { Shelf } from "./shelf.ts";

const folderOf = ({ spec }: Service) => posix.join("app", spec.dir, "node_modules");

/** A service's dependencies, kept by its lockfile. Either side may use them, and only base may keep them. */
export class KeptInstall {
  wasLaid = false;
  readonly #shelf: Shelf;
  readonly #source: Source;
  readonly #mayKeep: boolean;
  /** With the key under which its install is still to be kept. */
  readonly #sought = new Map<Service, string | undefined>();

  constructor(shelf: Shelf, source: Source, { mayKeep }: { mayKeep: boolean }) {
    this.#shelf = shelf;
    this.#source = source;
    this.#mayKeep = mayKeep;
  }

  /** Only the first time, as with a kept build. After a failed unpacking, `npm ci` clears the folder. */
  async lay(service: Service, all: Service[]): Promise<boolean> {
    if (this.#sought.has(service)) return false;
    // On a laptop the services share a folder, so another's install could have a hand in this one's.
    const settings = all.map(({ spec }) => [spec.name, spec.dir, spec.commands.install, spec.env, spec.image]);
    const inputs = await plainInstallInputs(this.#source, service.spec);
    const key = inputs && (await this.#shelf.keyOf([service], [inputs, settings, service.spec.name]));
    this.#sought.set(service, key);
    if (!key || !(await this.#shelf.fetch(service, key))) return false;
    const isLaid = await this.#shelf.unpack(service, folderOf(service));
    this.wasLaid ||= isLaid;
    return isLaid;
  }

  disown(): void {
    this.wasLaid = false;
  }

  /** Right after its install, before a build can write there. */
  async keep(service: Service): Promise<void> {
    const key = this.#sought.get(service);
    this.#sought.set(service, undefined);
    if (key && this.#mayKeep) await this.#shelf.keep(service, key, [folderOf(service)]);
  }
}
