import { digestOf } from "../../lib/token.ts";
import { isLocked } from "../project/locked.ts";
import type { Source } from "../project/source.ts";
import type { BuildCache } from "../sandbox/sandbox.ts";
import { textOf } from "../supervisor/client.ts";
import type { Service } from "./service.ts";

const archive = "build.tar.gz";
const packMs = 300_000;
const atRoot = 'cd "$HOME/.." &&';
const pack = `${atRoot} tar --create --use-compress-program "gzip -1" --exclude home/.npm --exclude home/.cache/pip --file files/${archive} app home`;
const unpack = `${atRoot} find app -mindepth 1 -delete && tar --extract --gzip --file files/${archive} && rm files/${archive}`;

/** What install and build make of one commit under one config, kept from run to run. */
export class KeptBuild {
  wasLaid = false;
  readonly #cache: BuildCache;
  readonly #source: Source;
  readonly #circumstances: unknown;
  #wasSought = false;
  #isKept = false;

  /** `circumstances` is whatever else could change what the commands make. */
  constructor(cache: BuildCache, source: Source, circumstances: unknown) {
    this.#cache = cache;
    this.#source = source;
    this.#circumstances = circumstances;
  }

  /** Only the first time: a side that is built again is meant to show that it can be. */
  async lay(services: Service[]): Promise<boolean> {
    const keys = this.#wasSought ? [] : await this.#keysOf(services);
    this.#wasSought = true;
    for (const [{ supervisor }, key] of keys) {
      const content = await this.#cache.get(key);
      if (!content) return false;
      await supervisor.uploadFile(archive, content);
    }
    for (const [service] of keys) {
      if (await succeeds(service, unpack)) continue;
      for (const { supervisor } of services) await supervisor.restore("install");
      return false;
    }
    this.wasLaid = keys.length > 0;
    this.#isKept = this.wasLaid;
    return this.wasLaid;
  }

  async keep(services: Service[]): Promise<void> {
    const keys = this.#isKept ? [] : await this.#keysOf(services);
    this.#isKept = true;
    for (const [service, key] of keys) {
      if (await succeeds(service, pack)) await this.#cache.put(key, await service.supervisor.downloadFile(archive));
    }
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
    const toolchains = await Promise.all([...builds, ...used].map(toolchainOf));
    return [...builds, ...used].map((service) => [
      service,
      digestOf(JSON.stringify([this.#source.tree, settings, toolchains, this.#circumstances, service.spec.name])),
    ]);
  }
}

/** An image's tag may move, and what is built for one runtime may not load in the next. */
async function toolchainOf({ supervisor }: Service): Promise<string> {
  const command = 'uname -m; cat /etc/os-release; node -v; python3 -V; go version; echo "$PG_VERSION"';
  return textOf((await supervisor.run({ command, dir: ".", env: {} }, packMs)).output, "stdout");
}

const succeeds = async ({ supervisor }: Service, command: string) =>
  (await supervisor.run({ command, dir: ".", env: {} }, packMs)).exit?.code === 0;
