import { setTimeout as sleep } from "node:timers/promises";
import { type Browser, chromium } from "playwright-core";
import type { Plan } from "../../crds/run-api.ts";
import { ports } from "../../crds/sandbox-pods.ts";
import { RunError } from "../../crds/verdict.ts";
import { messageOf } from "../../lib/text.ts";
import { digestOf, newToken } from "../../lib/token.ts";
import { GatewayClient } from "../gateway/client.ts";
import type { Registry } from "../gateway/protocol.ts";
import { ControlClient } from "../net/control-client.ts";
import { canDial, httpOrigin } from "../net/sockets.ts";
import type { ServiceSpec } from "../project/services.ts";
import type { RunApiClient } from "../run-api-client.ts";
import { SupervisorClient, textOf } from "../supervisor/client.ts";
import { addonEnv } from "./addons.ts";
import { askRegistriesScript, parseRegistries } from "./registries.ts";
import type { Sandbox, ServiceHost, SideHost } from "./sandbox.ts";

const pollMs = 200;

/** Sides are pods, which the operator makes on request. The run's timeout bounds every wait here. */
export class ClusterSandbox implements Sandbox {
  readonly isolation = { method: "cluster", isolated: true } as const;
  readonly downloadHosts: string[];
  readonly #api: RunApiClient;
  readonly #plan: Plan;
  readonly #signal: AbortSignal;
  readonly #gateway: ControlClient;
  readonly #sides = new Map<string, Promise<SideHost>>();
  #browser: Promise<Browser> | undefined;

  constructor(api: RunApiClient, plan: Plan, signal: AbortSignal) {
    this.downloadHosts = plan.downloadHosts;
    this.#api = api;
    this.#plan = plan;
    this.#signal = signal;
    const endpoint = { host: plan.gateway.address, port: ports.gatewayControl };
    this.#gateway = new ControlClient("the gateway", endpoint, plan.gateway.token, signal);
  }

  ensureSide(name: string, services: ServiceSpec[]): Promise<SideHost> {
    const side = this.#sides.get(name) ?? this.#requestSide(name, services);
    this.#sides.set(name, side);
    return side;
  }

  async removeSide(name: string): Promise<void> {
    this.#sides.delete(name);
    await this.#api.removeSide(name);
  }

  async registries(trusted: SideHost): Promise<Registry[]> {
    const request = { command: askRegistriesScript, dir: ".", env: {} };
    const answers = await Promise.all(
      [...trusted.services.values()].map(({ supervisor }) => supervisor.run(request, 60_000)),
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

  async #requestSide(name: string, specs: ServiceSpec[]): Promise<SideHost> {
    const token = newToken();
    let side = await this.#api.requestSide(name, {
      tokenDigest: digestOf(token),
      services: specs.map(({ name, image = this.#plan.toolchainImage, resources }) => ({ name, image, resources })),
    });
    while (side.state !== "ready") {
      await sleep(pollMs, undefined, { signal: this.#signal });
      side = await this.#api.sideState(name);
    }
    const services = new Map<string, ServiceHost>();
    for (const [service, address] of Object.entries(side.addresses)) {
      await this.#reach(address, ports.supervisor);
      const control = new ControlClient(
        `${name}'s ${service} pod`,
        { host: address, port: ports.supervisor },
        token,
        this.#signal,
      );
      const image = specs.find((spec) => spec.name === service)?.image ?? this.#plan.toolchainImage;
      const buildEnv = /(^|\/)node:/.test(image) ? addonEnv("/usr/local") : {};
      services.set(service, { address, supervisor: new SupervisorClient(control), buildEnv });
    }
    const proxyUrl = httpOrigin({ host: this.#plan.gateway.address, port: ports.http });
    return { services, gateway: new GatewayClient(this.#gateway, name), proxyUrl, env: {} };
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
