import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { type Browser, chromium } from "playwright-core";
import type { Plan } from "../../crds/run-api.ts";
import { ports } from "../../crds/sandbox-pods.ts";
import { RunError } from "../../crds/verdict.ts";
import { parseImage } from "../../lib/image-reference.ts";
import { canDial, httpOrigin } from "../../lib/sockets.ts";
import { messageOf } from "../../lib/text.ts";
import { digestOf, newToken } from "../../lib/token.ts";
import { GatewayClient } from "../gateway/client.ts";
import type { Registry } from "../gateway/protocol.ts";
import { requireImage } from "../images/settle.ts";
import { ControlClient } from "../net/control-client.ts";
import type { ServiceSpec } from "../project/services.ts";
import type { RunApiClient } from "../run-api-client.ts";
import { SupervisorClient, textOf } from "../supervisor/client.ts";
import { addonEnv } from "./addons.ts";
import { numericUser, placeContainer, type User, usualUser } from "./placement.ts";
import { askRegistriesScript, parseRegistries } from "./registries.ts";
import type { Sandbox, ServiceHost, SideHost } from "./sandbox.ts";

const pollMs = 200;

/** Sides are pods, which the operator makes on request. The run's timeout bounds every wait here. */
export class ClusterSandbox implements Sandbox {
  readonly isolation = { method: "cluster", isolated: true } as const;
  readonly downloadHosts: string[];
  readonly abilities: Sandbox["abilities"];
  readonly images: Sandbox["images"];
  readonly cache: Sandbox["cache"];
  readonly #api: RunApiClient;
  readonly #plan: Plan;
  readonly #signal: AbortSignal;
  readonly #gateway: ControlClient;
  readonly #sides = new Map<string, Promise<SideHost>>();
  #browser: Promise<Browser> | undefined;

  constructor(api: RunApiClient, plan: Plan, signal: AbortSignal) {
    this.downloadHosts = plan.downloadHosts;
    this.abilities = { images: true, builds: plan.allows.builds };
    this.images = api.images;
    this.cache = plan.allows.cache ? api.cache : undefined;
    this.#api = api;
    this.#plan = plan;
    this.#signal = signal;
    const endpoint = { host: plan.gateway.address, port: ports.gatewayControl };
    this.#gateway = new ControlClient("the gateway", endpoint, plan.gateway.token, signal);
  }

  ensureSide(name: string, services: ServiceSpec[]): Promise<SideHost> {
    const side = this.#sides.get(name) ?? this.#placeSide(name, services);
    this.#sides.set(name, side);
    return side;
  }

  async removeSide(name: string): Promise<void> {
    this.#sides.delete(name);
    // Its pods' addresses may go to another side's.
    await new GatewayClient(this.#gateway, name).setAddresses({});
    await this.#api.removeSide(name);
  }

  async registries(trusted: SideHost): Promise<Registry[]> {
    const request = { command: askRegistriesScript, dir: ".", env: {} };
    const answers = await Promise.all(
      [...trusted.services.values()]
        .filter(({ container }) => !container)
        .map(({ supervisor }) => supervisor.run(request, 60_000)),
    );
    return answers.flatMap(({ output }) => parseRegistries(textOf(output, "stdout")));
  }

  browser(): Promise<Browser> {
    this.#browser ??= this.#reach("127.0.0.1", ports.browser)
      .then(() => chromium.connect(`ws://127.0.0.1:${ports.browser}/`))
      .catch((error) => Promise.reject(new RunError("SandboxLost", `Lost the browser: ${messageOf(error)}`)));
    return this.#browser;
  }

  /** The pods go with the namespace. */
  async close(): Promise<void> {
    await this.#browser?.then((browser) => browser.close()).catch(() => {});
    await this.#gateway.close();
  }

  /** Only the image knows the number of a user that it names, so its pod may have to be asked for twice. */
  async #placeSide(name: string, specs: ServiceSpec[]): Promise<SideHost> {
    const users = new Map(specs.map(({ name, container }) => [name, numericUser(container?.user)]));
    const host = await this.#requestSide(name, specs, users);
    let isRight = true;
    for (const { name, container } of specs.filter((spec) => !users.get(spec.name))) {
      const found = await host.services.get(name)?.supervisor.lookUpUser(container?.user ?? "");
      users.set(name, found ?? undefined);
      isRight &&= !found || isDeepStrictEqual(found, usualUser);
    }
    if (isRight) return host;
    await this.#api.removeSide(name);
    return this.#requestSide(name, specs, users);
  }

  async #requestSide(name: string, specs: ServiceSpec[], users: Map<string, User | undefined>): Promise<SideHost> {
    const token = newToken();
    const placed = await Promise.all(
      specs.map(async (spec) => ({
        ...spec,
        image: await this.#pullable(spec.image ?? this.#plan.toolchainImage),
        placement:
          spec.container && placeContainer(spec.name, spec.container, users.get(spec.name), this.#plan.allows.root),
      })),
    );
    let side = await this.#api.requestSide(name, {
      tokenDigest: digestOf(token),
      services: placed.map(({ name, image, resources, placement }) => ({
        name,
        image,
        resources,
        container: placement?.request,
      })),
    });
    while (side.state !== "ready") {
      if (side.state === "failed") throw new RunError("SandboxLost", side.message);
      await sleep(pollMs, undefined, { signal: this.#signal });
      side = await this.#api.sideState(name);
    }
    const services = new Map<string, ServiceHost>();
    for (const { name: service, image, placement } of placed) {
      const address = side.addresses[service] ?? "";
      await this.#reach(address, ports.supervisor);
      const endpoint = { host: address, port: ports.supervisor };
      const supervisor = new SupervisorClient(
        new ControlClient(`${name}'s ${service} pod`, endpoint, token, this.#signal),
      );
      const buildEnv = /(^|\/)node[:@]/.test(image) ? addonEnv("/usr/local") : {};
      services.set(service, { address, supervisor, buildEnv, container: placement?.setup, note: placement?.note });
    }
    const proxyUrl = httpOrigin({ host: this.#plan.gateway.address, port: ports.http });
    return { services, gateway: new GatewayClient(this.#gateway, name), proxyUrl, env: {} };
  }

  async #pullable(image: string): Promise<string> {
    const isRelayed = this.#plan.relayedImageHosts.includes(parseImage(image)?.host ?? "");
    return isRelayed ? (await requireImage(this.#api.images, image)).reference : image;
  }

  /** A container may still be starting, or the network plugin may not yet have opened the way to a new pod. */
  async #reach(host: string, port: number): Promise<void> {
    const deadline = Date.now() + 60_000;
    while (!(await canDial({ host, port }, 1000))) {
      if (Date.now() > deadline) throw new RunError("SandboxLost", `The runner cannot reach ${host}:${port}.`);
      await sleep(pollMs, undefined, { signal: this.#signal });
    }
  }
}
