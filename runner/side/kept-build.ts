import { isLocked } from "../project/locked.ts";
import type { Source } from "../project/source.ts";
import type { Service } from "./service.ts";
import type { Shelf } from "./shelf.ts";

/** What install and build make of one commit under one config, kept from run to run. */
export class KeptBuild {
  wasLaid = false;
  readonly #shelf: Shelf;
  readonly #source: Source;
  #wasSought = false;
  #isKept = false;

  constructor(shelf: Shelf, source: Source) {
    this.#shelf = shelf;
    this.#source = source;
  }

  /** Only the first time: a side that is built again is meant to show that it can be. */
  async lay(services: Service[]): Promise<boolean> {
    const keys = this.#wasSought ? [] : await this.#keysOf(services);
    this.#wasSought = true;
    for (const [service, key] of keys) if (!(await this.#shelf.fetch(service, key))) return false;
    for (const [service] of keys) {
      if (await this.#shelf.unpack(service, "app")) continue;
      for (const { supervisor } of services) await supervisor.restore("install");
      return false;
    }
    this.wasLaid = keys.length > 0;
    this.#isKept = this.wasLaid;
    return this.wasLaid;
  }

  /** What was laid did not come up, so the next build is kept in its place. */
  disown(): void {
    this.wasLaid = false;
    this.#isKept = false;
  }

  async keep(services: Service[]): Promise<void> {
    const keys = this.#isKept ? [] : await this.#keysOf(services);
    this.#isKept = true;
    for (const [service, key] of keys) await this.#shelf.keep(service, key, ["app", "home"]);
  }

  /** For each service that builds, and each preset that a build may have written to. */
  async #keysOf(services: Service[]): Promise<[Service, string][]> {
    const builds = services.filter(({ spec: { commands } }) => commands.install || commands.build);
    if (builds.length === 0 || !(await isLocked(this.#source))) return [];
    const used = services.filter(
      ({ spec }) => spec.preset && builds.some((one) => one.spec.commands.build && one.spec.needs.includes(spec.name)),
    );
    const settings = services.map(({ spec: { name, dir, commands, env, image, port, defaultPort, needs } }) => [
      name,
      dir,
      commands,
      env,
      image,
      port,
      defaultPort,
      needs,
    ]);
    const kept = [...builds, ...used];
    const keyOf = ({ spec }: Service) => this.#shelf.keyOf(kept, [this.#source.tree, settings, spec.name]);
    return Promise.all(kept.map(async (service): Promise<[Service, string]> => [service, await keyOf(service)]));
  }
}
