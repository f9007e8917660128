import type { Config, Resources, ServiceConfig } from "../../crds/config.ts";
import { detectCommands } from "./detect.ts";
import type { Source } from "./source.ts";

const firstPort = 3000;

export type Stage = "install" | "build" | "migrate" | "start" | "seed";

/** A service with nothing left to detect. */
export interface ServiceSpec {
  name: string;
  /** Steps that name no service address this one. */
  isMain: boolean;
  dir: string;
  commands: Partial<Record<Stage, string>>;
  /** False for a command-line project or a worker. */
  listens: boolean;
  /** Only when declared. */
  port?: number;
  /** What PORT is otherwise. Each service has its own, since they all share localhost. */
  defaultPort: number;
  ready?: string;
  /** Only when declared. */
  seedEachTime?: boolean;
  env: Record<string, string>;
  /** Variables that the project expects to hold secrets, and that `env` leaves unset. */
  decoys: string[];
  /** Command-line programs: the name that users type, and the command that runs it in `dir`. */
  programs: Record<string, string>;
  checks: { test?: string; lint?: string };
  image?: string;
  resources?: Resources;
}

/** In an order in which each comes after those that it needs. */
export async function resolveServices(config: Config, source: Source): Promise<ServiceSpec[]> {
  const declared = Object.keys(config.services ?? {}).length > 0 ? (config.services ?? {}) : { web: {} };
  const order = startOrder(declared);
  const main = "web" in declared ? "web" : order.at(-1);
  const taken = Object.values(declared).map(({ port, env }: ServiceConfig) => port ?? Number(env?.PORT));
  const free = Array.from({ length: 2 * order.length }, (_, index) => firstPort + index).filter(
    (port) => !taken.includes(port),
  );
  const others = order.filter((name) => name !== main);
  return Promise.all(
    order.map(async (name) => {
      const service: ServiceConfig = declared[name] ?? {};
      const { dir = ".", port, ready, seedEachTime, env = {}, image, resources } = service;
      const written = { ...(await detectCommands(source, dir)), ...service };
      const stages = ["install", "build", "migrate", "start", "seed"] as const;
      const commands = Object.fromEntries(stages.flatMap((stage) => (written[stage] ? [[stage, written[stage]]] : [])));
      const isMain = name === main;
      const listens = "start" in commands && (isMain || port !== undefined || ready !== undefined);
      const defaultPort = Number(env.PORT) || (free[others.indexOf(name) + 1] ?? firstPort);
      const checks = { test: service.test || undefined, lint: service.lint || undefined };
      const offers = { decoys: [], programs: service.programs ?? {}, checks };
      return {
        name,
        isMain,
        dir,
        commands,
        listens,
        port,
        defaultPort,
        ready,
        seedEachTime,
        env,
        image,
        resources,
        ...offers,
      };
    }),
  );
}

function startOrder(services: Record<string, ServiceConfig>): string[] {
  const order = new Set<string>();
  const add = (name: string) => {
    if (order.has(name)) return;
    for (const need of services[name]?.needs ?? []) add(need);
    order.add(name);
  };
  Object.keys(services).forEach(add);
  return [...order];
}
