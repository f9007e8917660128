import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { type Browser, chromium } from "playwright-core";
import { isDispensable, type Plan } from "../../crds/run-api.ts";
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
import { asSideFailure, explainedLoss, sideLost } from "./cluster-side-loss.ts";
import { numericUser, placeContainer, type User, usualUser } from "./placement.ts";
import { askRegistriesScript, parseRegistries } from "./registries.ts";
import type { Sandbox, ServiceHost, SideHost } from "./sandbox.ts";

const pollMs = 25;

interface Place {
  host: Promise<SideHost>;
  /** Ends the wait for its pods, and calls to them. */
  removal: AbortController;
}

/** Sides are pods, which the operator makes on request. The run's timeout bounds every wait here. */
export class ClusterSandbox implements Sandbox {
  readonly isolation = { method: "cluster", isolated: true } as const;
  readonly downloadHosts: string[];
  readonly packageMirrors: Sandbox["packageMirrors"];
  readonly abilities: Sandbox["abilities"];
  readonly images: Sandbox["images"];
  readonly cache: Sandbox["cache"];
  readonly #api: RunApiClient;
  readonly #plan: Plan;
  readonly #signal: AbortSignal;
  readonly #gateway: ControlClient;
  readonly #sides = new Map<string, Place>();
  #browser: Promise<Browser> | undefined;

  constructor(api: RunApiClient, plan: Plan, signal: AbortSignal) {
    this.downloadHosts = plan.downloadHosts;
    this.packageMirrors = plan.packageMirrors;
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
    const known = this.#sides.get(name);
    if (known) return known.host;
    const removal = new AbortController();
    const host = this.#placeSide(name, services, AbortSignal.any([this.#signal, removal.signal])).catch((error) => {
      removal.signal.throwIfAborted();
      throw isDispensable(name) ? asSideFailure(error) : error;
    });
    this.#sides.set(name, { host, removal });
    return host;
  }

  async removeSide(name: string): Promise<void> {
    const place = this.#sides.get(name);
    this.#sides.delete(name);
    place?.removal.abort(sideLost(name, `Side ${name} was removed.`));
    // A request that is still on its way would bring the side back.
    await place?.host.catch(() => {});
    await new GatewayClient(this.#gateway, name).forget();
    await this.#api.removeSide(name);
  }

  async registries(trusted: Promise<SideHost>): Promise<Registry[]> {
    const request = { command: askRegistriesScript, dir: ".", env: {} };
    const answers = await Promise.all(
      [...(await trusted).services.values()]
        .filter(({ container }) => !container)
        .map(({ supervisor }) => supervisor.run(request, 60_000)),
    );
    return answers.flatMap(({ output }) => parseRegistries(textOf(output, "stdout")));
  }

  browser(): Promise<Browser> {
    this.#browser ??= reach({ host: "127.0.0.1", port: ports.browser }, this.#signal, (why) => new Error(why))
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
  async #placeSide(name: string, specs: ServiceSpec[], signal: AbortSignal): Promise<SideHost> {
    const users = new Map(specs.map(({ name, container }) => [name, numericUser(container?.user)]));
    const host = await this.#requestSide(name, specs, users, signal);
    let isRight = true;
    for (const { name, container } of specs.filter((spec) => !users.get(spec.name))) {
      const found = await host.services.get(name)?.supervisor.lookUpUser(container?.user ?? "");
      users.set(name, found ?? undefined);
      isRight &&= !found || isDeepStrictEqual(found, usualUser);
    }
    if (isRight) return host;
    await this.#api.removeSide(name);
    return this.#requestSide(name, specs, users, signal);
  }

  async #requestSide(
    name: string,
    specs: ServiceSpec[],
    users: Map<string, User | undefined>,
    signal: AbortSignal,
  ): Promise<SideHost> {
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
      if (side.state === "failed") throw sideLost(name, side.message);
      side = await this.#api.awaitSide(name, signal);
    }
    const onLoss = isDispensable(name) ? explainedLoss(() => this.#api.sideState(name)) : undefined;
    const services = new Map<string, ServiceHost>();
    for (const { name: service, image, placement } of placed) {
      const address = side.addresses[service] ?? "";
      const endpoint = { host: address, port: ports.supervisor };
      await reach(endpoint, signal, (why) => sideLost(name, why));
      const supervisor = new SupervisorClient(
        new ControlClient(`${name}'s ${service} pod`, endpoint, token, signal, onLoss),
      );
      const buildEnv = /(^|\/)node[:@]/.test(image) ? addonEnv("/usr/local") : {};
      services.set(service, { address, supervisor, buildEnv, container: placement?.setup, note: placement?.note });
    }
    const proxyUrl = httpOrigin({ host: this.#plan.gateway.address, port: ports.http });
    return { services, gateway: new GatewayClient(this.#gateway, name), proxyUrl, env: {} };
  }

  async #pullable(image: string): Promise<string> {
    const isRelayed = this.#plan.relayedImageHosts.some((host) => host === "*" || host === parseImage(image)?.host);
    return isRelayed ? (await requireImage(this.#api.images, image)).reference : image;
  }
}

/** A container may still be starting, or the network plugin may not yet have opened the way to a new pod. */
async function reach(
  to: { host: string; port: number },
  signal: AbortSignal,
  lost: (why: string) => Error,
): Promise<void> {
  const deadline = Date.now() + 60_000;
  while (!(await canDial(to, 1000))) {
    if (Date.now() > deadline) throw lost(`The runner cannot reach ${to.host}:${to.port}.`);
    await sleep(pollMs, undefined, { signal });
  }
}
