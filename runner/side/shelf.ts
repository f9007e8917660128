import { shellWord } from "../../lib/shell.ts";
import { digestOf } from "../../lib/token.ts";
import type { BuildCache } from "../sandbox/sandbox.ts";
import { textOf } from "../supervisor/client.ts";
import type { Service } from "./service.ts";

const archive = "kept.tar";
const timeoutMs = 300_000;
const describeToolchain = `uname -m; cat /etc/os-release; node -v; python3 -V; go version; echo "$PG_VERSION"
for tool in npm ruby java php cargo bun deno; do path=$(command -v $tool) && ls -lL "$path"; done`;

/** Moves a service's folders to and from the cache. Paths are from the folder that holds `app` and `home`. */
export class Shelf {
  readonly #cache: BuildCache;
  readonly #circumstances: unknown;
  readonly #toolchains = new Map<Service, Promise<string>>();

  /** `circumstances` is whatever else could change what a side's commands make. */
  constructor(cache: BuildCache, circumstances: unknown) {
    this.#cache = cache;
    this.#circumstances = circumstances;
  }

  /** An image's tag may move, and what is built for one runtime may not load in the next. */
  async keyOf(services: Service[], inputs: unknown): Promise<string> {
    const toolchains = await Promise.all(services.map((service) => this.#toolchainOf(service)));
    return digestOf(JSON.stringify([inputs, toolchains, this.#circumstances]));
  }

  /** Says whether the cache had it. The service then holds it, ready for `unpack`. */
  async fetch({ supervisor }: Service, key: string): Promise<boolean> {
    const content = await this.#cache.get(key);
    if (content) await supervisor.uploadFile(archive, content);
    return content !== undefined;
  }

  /** Empties `replaced` first. */
  unpack(service: Service, replaced: string): Promise<boolean> {
    const empty = `mkdir -p ${shellWord(replaced)} && find ${shellWord(replaced)} -mindepth 1 -delete`;
    return succeeds(service, `${empty} && tar --extract --file files/${archive} && rm files/${archive}`);
  }

  async keep(service: Service, key: string, folders: string[]): Promise<void> {
    const options = [
      ...(this.#cache.isRemote ? ['--use-compress-program "gzip -1"'] : []),
      "--exclude home/.npm --exclude home/.cache/pip",
    ];
    const pack = `tar --create ${options.join(" ")} --file files/${archive} ${folders.map(shellWord).join(" ")}`;
    if (await succeeds(service, pack)) await this.#cache.put(key, await service.supervisor.downloadFile(archive));
    await succeeds(service, `rm -f files/${archive}`);
  }

  #toolchainOf(service: Service): Promise<string> {
    const known =
      this.#toolchains.get(service) ?? run(service, describeToolchain).then(({ output }) => textOf(output, "stdout"));
    this.#toolchains.set(service, known);
    return known;
  }
}

const run = ({ supervisor }: Service, command: string) => supervisor.run({ command, dir: ".", env: {} }, timeoutMs);

const succeeds = async (service: Service, command: string) =>
  (await run(service, `cd "$HOME/.." && ${command}`)).exit?.code === 0;
