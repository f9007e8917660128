import { join } from "node:path";
import { execa } from "execa";
import type { Browser } from "playwright-core";
import { RunError } from "../../../crds/verdict.ts";
import { createDownloader } from "../../../lib/download.ts";
import { throughCache } from "../../../lib/download-cache.ts";
import type { FileCache } from "../../../lib/file-cache.ts";
import { proxyingFrom } from "../../../lib/proxy.ts";
import { listen } from "../../../lib/sockets.ts";
import { messageOf } from "../../../lib/text.ts";
import { digestOf, newToken } from "../../../lib/token.ts";
import { createAuthority } from "../../gateway/authority.ts";
import { GatewayClient } from "../../gateway/client.ts";
import { createGatewayControl } from "../../gateway/control.ts";
import type { Relay } from "../../gateway/download-rules.ts";
import { Gateway } from "../../gateway/gateway.ts";
import type { Registry } from "../../gateway/protocol.ts";
import { ControlClient } from "../../net/control-client.ts";
import type { ServiceSpec } from "../../project/services.ts";
import { askRegistriesScript, parseRegistries } from "../registries.ts";
import type { BuildCache, Sandbox, SideHost } from "../sandbox.ts";
import { Cleanup, removeFolder } from "./cleanup.ts";
import { startLocalSide } from "./local-side.ts";
import { gatewayAddress } from "./side-host-plan.ts";

const maxDownloadBytes = 8 * 1024 ** 3;

export interface LocalCaches {
  downloads?: FileCache;
  builds?: BuildCache;
}

export interface LocalSandboxOptions {
  /** A folder of the run's own. */
  dir: string;
  isolated: boolean;
  downloadHosts: string[];
  signal: AbortSignal;
  caches?: LocalCaches;
}

/** Sides are processes on this machine, and the gateway is part of this one. */
export class LocalSandbox implements Sandbox {
  readonly isolation: Sandbox["isolation"];
  readonly downloadHosts: string[];
  readonly abilities = { images: false, builds: false };
  readonly cache: Sandbox["cache"];
  readonly #options: LocalSandboxOptions;
  readonly #cleanup = new Cleanup();
  readonly #sides = new Map<string, { host: Promise<SideHost>; cleanup: Cleanup }>();
  #gateway: Promise<{ gateway: Gateway; control: ControlClient }> | undefined;
  #browser: Promise<Browser> | undefined;
  #closed: Promise<void> | undefined;

  constructor(options: LocalSandboxOptions) {
    this.isolation = { method: options.isolated ? "bubblewrap" : "none", isolated: options.isolated };
    this.downloadHosts = options.downloadHosts;
    // A build may hold its own path, which is the same each time only inside bubblewrap.
    this.cache = options.isolated ? options.caches?.builds : undefined;
    this.#options = options;
  }

  ensureSide(name: string, specs: ServiceSpec[]): Promise<SideHost> {
    this.#options.signal.throwIfAborted();
    const known = this.#sides.get(name);
    if (known) return known.host;
    const cleanup = new Cleanup();
    const host = this.#startSide(name, specs, cleanup);
    this.#sides.set(name, { host, cleanup });
    return host;
  }

  async removeSide(name: string): Promise<void> {
    const side = this.#sides.get(name);
    this.#sides.delete(name);
    await side?.host.catch(() => {});
    await side?.cleanup.run();
  }

  /** Asked outside the sandbox, where the user's own settings are. */
  async registries(): Promise<Registry[]> {
    const { dir, signal } = this.#options;
    const options = { cwd: dir, cancelSignal: signal, timeout: 60_000, reject: false, stdin: "ignore" } as const;
    return parseRegistries((await execa("/bin/sh", ["-c", askRegistriesScript], options)).stdout);
  }

  browser(): Promise<Browser> {
    this.#options.signal.throwIfAborted();
    this.#browser ??= this.#launchBrowser();
    return this.#browser;
  }

  close(): Promise<void> {
    this.#closed ??= this.#closeAll();
    return this.#closed;
  }

  async #closeAll(): Promise<void> {
    await Promise.all([
      this.#browser?.then((browser) => browser.close()).catch(() => {}),
      ...[...this.#sides.keys()].map((name) => this.removeSide(name)),
    ]).finally(() => this.#cleanup.run());
  }

  async #launchBrowser(): Promise<Browser> {
    // Playwright is slow to load, and many runs need no browser.
    const [{ chromium }, { launchOptions }] = await Promise.all([
      import("playwright-core"),
      import("../../browser/launch.ts"),
    ]);
    return chromium.launch(launchOptions()).catch((error) => {
      throw new RunError("MissingTool", `Chromium did not start: ${messageOf(error)}`);
    });
  }

  async #startSide(name: string, specs: ServiceSpec[], cleanup: Cleanup): Promise<SideHost> {
    this.#gateway ??= this.#startGateway();
    const { gateway, control } = await this.#gateway;
    const dir = join(this.#options.dir, name);
    cleanup.add(() => removeFolder(dir));
    const client = new GatewayClient(control, name);
    // An earlier side may have had this name.
    await client.forget();
    const side = await startLocalSide({ ...this.#options, name, dir, specs, gateway, cleanup });
    return { ...side, gateway: client };
  }

  async #startGateway() {
    const limits = { maxBytes: maxDownloadBytes, proxying: proxyingFrom(process.env) };
    const trusting = createDownloader({ allowsPrivate: () => true, ...limits });
    const wary = createDownloader({ allowsPrivate: () => false, ...limits });
    this.#cleanup.add(() => Promise.all([trusting.close(), wary.close()]));
    const cache = this.#options.caches?.downloads;
    const fromRegistry = cache ? throughCache(cache, trusting.download) : trusting.download;
    const downloads = { registry: fromRegistry, admin: trusting.download, config: wary.download };
    const relay: Relay = (request, source) => downloads[source](request);
    const gateway = new Gateway({ address: gatewayAddress, authority: await createAuthority(), relay });

    const token = newToken();
    const socketPath = join(this.#options.dir, "gateway.sock");
    this.#cleanup.add((await listen(createGatewayControl(gateway, digestOf(token)), { path: socketPath })).close);
    const control = new ControlClient("the gateway", { socketPath }, token, this.#options.signal);
    this.#cleanup.add(() => control.close());
    return { gateway, control };
  }
}
