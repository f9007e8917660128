import { agentPrefix, isDispensable } from "../../crds/run-api.ts";
import type { ServiceSpec } from "../project/services.ts";
import type { Sandbox, SideHost } from "../sandbox/sandbox.ts";

/**
 * A view of the sandbox for code that a model wrote. Losing one of its sides does not end the run, they share no cache,
 * and closing it removes them.
 */
export class Annex implements Sandbox {
  readonly isolation: Sandbox["isolation"];
  readonly downloadHosts: string[];
  readonly abilities: Sandbox["abilities"];
  readonly images: Sandbox["images"];
  readonly #sandbox: Sandbox;
  readonly #sides = new Set<string>();
  #isClosed = false;

  constructor(sandbox: Sandbox) {
    this.isolation = sandbox.isolation;
    this.downloadHosts = sandbox.downloadHosts;
    this.abilities = { ...sandbox.abilities, builds: false };
    this.images = sandbox.images;
    this.#sandbox = sandbox;
  }

  /** Lends `work` an annex, and removes its sides however that ends. */
  static async during<T>(sandbox: Sandbox, work: (annex: Annex) => Promise<T>): Promise<T> {
    const annex = new Annex(sandbox);
    return work(annex).finally(() => annex.close());
  }

  async ensureSide(name: string, services: ServiceSpec[]): Promise<SideHost> {
    // Work that was given up on may still be going.
    if (this.#isClosed) throw new Error(`Side ${name} is no longer wanted.`);
    this.#sides.add(name);
    return this.#sandbox.ensureSide(outerName(name), services);
  }

  async removeSide(name: string): Promise<void> {
    if (this.#sides.delete(name)) await this.#sandbox.removeSide(outerName(name));
  }

  registries(trusted: Promise<SideHost>): ReturnType<Sandbox["registries"]> {
    return this.#sandbox.registries(trusted);
  }

  browser(): ReturnType<Sandbox["browser"]> {
    return this.#sandbox.browser();
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.all([...this.#sides].map((name) => this.removeSide(name)));
  }
}

const outerName = (name: string) => (isDispensable(name) ? name : `${agentPrefix}${name}`);
