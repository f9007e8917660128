import { posix } from "node:path";
import type { ServiceSpec } from "../project/services.ts";
import type { Unit } from "./facts.ts";
import type { Project } from "./library.ts";
import { Multimap } from "./multimap.ts";
import type { Modules } from "./resolve/modules.ts";
import { holes } from "./resolve/texts.ts";

export type Service = Pick<ServiceSpec, "name" | "dir" | "commands" | "env"> &
  Partial<Pick<ServiceSpec, "isFromBranch" | "port" | "aliases">>;

/** Which service a file belongs to, and which one an address names. */
export class Services {
  readonly #all: Service[];
  readonly #loaders = new Multimap<Unit, Service>();

  constructor(services: Service[], { units }: Project, modules: Modules) {
    this.#all = services.filter(({ isFromBranch = true }) => isFromBranch);
    for (const service of this.#all) {
      const words = (service.commands.start ?? "").split(/\s+/);
      const named = [...words, ...words.flatMap((word) => modules.node.script(service.dir, word).split(/\s+/))];
      const paths = named.flatMap((word) => [
        word,
        `${word.replace(/:.*/, "").replaceAll(".", "/")}.py`,
        `${word}/main.go`,
      ]);
      const loaded = new Set(paths.flatMap((path) => units.get(posix.join(service.dir, path)) ?? []));
      for (const unit of loaded) {
        this.#loaders.add(unit, service);
        for (const module of unit.imports.map((one) => modules.find(one)))
          if (module?.kind === "file") loaded.add(module.unit);
      }
    }
  }

  /** The only one that starts from it or imports it, or else the only one in the nearest folder. */
  of(unit: Unit): string | undefined {
    const loaders = this.#loaders.get(unit);
    if (loaders.length === 1) return loaders[0]?.name;
    const folderOf = ({ dir }: Service) => posix.join("/", dir, "/");
    const [first, second] = this.#all
      .filter((one) => `/${unit.path}`.startsWith(folderOf(one)))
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
