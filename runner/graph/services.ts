import { posix } from "node:path";
import type { ServiceSpec } from "../project/services.ts";
import type { Units } from "./link/units.ts";
import { Multimap } from "./multimap.ts";
import type { NodeModules } from "./resolve/node-modules.ts";
import { holes } from "./resolve/texts.ts";

export type Service = Pick<ServiceSpec, "name" | "dir" | "commands" | "env"> &
  Partial<Pick<ServiceSpec, "isFromBranch" | "port" | "aliases">>;

/** Which service a file belongs to, and which one an address names. */
export class Services {
  readonly #all: Service[];
  /** By path. */
  readonly #loaders = new Multimap<string, Service>();

  /** `importsOf` takes and gives the indexes of files. */
  constructor(services: Service[], units: Units, modules: NodeModules, importsOf: (file: number) => number[]) {
    this.#all = services.filter(({ isFromBranch = true }) => isFromBranch);
    for (const service of this.#all) {
      const words = (service.commands.start ?? "").split(/\s+/);
      const named = [...words, ...words.flatMap((word) => modules.script(service.dir, word).split(/\s+/))];
      const paths = named.flatMap((word) => [
        word,
        `${word.replace(/:.*/, "").replaceAll(".", "/")}.py`,
        `${word}/main.go`,
      ]);
      const starts = paths.map((path) => posix.join(service.dir, path)).filter((path) => units.has(path));
      const loaded = new Set(starts.map((path) => units.indexOf({ path })));
      for (const file of loaded) {
        this.#loaders.add(units.paths[file] as string, service);
        for (const imported of importsOf(file)) loaded.add(imported);
      }
    }
  }

  /** The only one that starts from it or imports it, or else the only one in the nearest folder. */
  of(path: string): string | undefined {
    const loaders = this.#loaders.get(path);
    if (loaders.length === 1) return loaders[0]?.name;
    const folderOf = ({ dir }: Service) => posix.join("/", dir, "/");
    const [first, second] = this.#all
      .filter((one) => `/${path}`.startsWith(folderOf(one)))
      .sort((a, b) => folderOf(b).length - folderOf(a).length);
    return first && (!second || folderOf(second) !== folderOf(first)) ? first.name : undefined;
  }

  /** `origin` may be a variable of the caller's environment, whose value may end in a path. */
  at(origin: string, caller: string | undefined): { service?: string; prefix: string } | "stranger" {
    const env = new Map(Object.entries(this.#all.find(({ name }) => name === caller)?.env ?? {}));
    const filled = origin.replace(holes, (hole, name: string) => env.get(name.replace(/.*\./, "")) ?? hole);
    const [, host = "", port, prefix = ""] = /\/\/(?:[^/@]*@)?([\w.-]+)(?::(\d+))?[^/]*(.*)/.exec(filled) ?? [];
    const service =
      this.#all.find(({ name, aliases = [] }) =>
        [name, ...aliases].includes(host.replace(/\..*\b(svc|local|internal)$/, "")),
      ) ?? this.#all.find((one) => !host.includes(".") && one.port === Number(port));
    const isOutside = /\.[a-z]+$/i.test(host) && !/\.(localhost|svc|local|internal)$/.test(host);
    return !service && isOutside ? "stranger" : { service: service?.name, prefix };
  }
}
