import type { Config, PresetName, Resources, ServiceConfig } from "../../crds/config.ts";
import type { SideRole } from "../../crds/report.ts";
import { runAlike } from "./detect/alike.ts";
import { detectLittle, detectProject, type Project } from "./detect/detect.ts";
import type { Guess } from "./detect/detection.ts";
import { Folder } from "./detect/folder.ts";
import { type Guessed, guessesOf } from "./detect/guesses.ts";
import { detectLayout, stillLeftOut } from "./detect/layout.ts";
import { imageFor } from "./detect/toolchain.ts";
import { presetService } from "./presets/service.ts";
import type { Source, Sources } from "./source.ts";

const firstPort = 3000;

const stages = ["install", "build", "migrate", "start", "seed"] as const;
export type Stage = (typeof stages)[number];

/** A service with nothing left to detect. */
export interface ServiceSpec {
  name: string;
  preset?: PresetName;
  /** Steps that name no service address this one. */
  isMain: boolean;
  dir: string;
  commands: Partial<Record<Stage, string>>;
  /** Over HTTP. False for a command-line project, a worker, a job or a preset. */
  listens: boolean;
  /** Only when declared. */
  port?: number;
  /** What PORT is otherwise. Each service has its own, since they all share localhost. */
  defaultPort: number;
  ready?: string;
  readyCommand?: string;
  needs: string[];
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
  /** Absent for a service that was set up by hand. */
  guessed?: Guessed;
}

/** In an order in which each comes after those that it needs. */
export async function resolveServices(config: Config, source: Source): Promise<ServiceSpec[]> {
  return servicesIn(config, await Folder.of(source));
}

export async function resolveBothSides(
  configs: Record<SideRole, Config>,
  sources: Sources,
): Promise<Record<SideRole, ServiceSpec[]>> {
  const [head, base] = await Promise.all([Folder.of(sources.head), Folder.of(sources.base)]);
  return servicesOnBoth(configs, { head, base });
}

export function servicesOnBoth(
  configs: Record<SideRole, Config>,
  roots: Record<SideRole, Folder>,
): Record<SideRole, ServiceSpec[]> {
  const specs = { head: servicesIn(configs.head, roots.head), base: servicesIn(configs.base, roots.base) };
  const pairs = specs.head.flatMap((head) =>
    specs.base.filter(({ name }) => name === head.name).map((base) => runAlike({ head, base }, roots)),
  );
  const on = (role: SideRole) =>
    specs[role].map((spec) => pairs.find(({ head }) => head.name === spec.name)?.[role] ?? spec);
  return { head: on("head"), base: on("base") };
}

export function servicesIn(config: Config, root: Folder): ServiceSpec[] {
  const { services = {} } = config;
  const hasOwn = Object.values(services).some(({ preset }) => !preset);
  const own = hasOwn ? {} : isSetUpByHand({}, config) ? { web: {} } : detectLayout(root);
  const declared: Record<string, ServiceConfig> = { ...services, ...own };
  const order = startOrder(declared);
  const built = order.filter((name) => !declared[name]?.preset);
  const main = "web" in declared ? "web" : (built.findLast((name) => !declared[name]?.job) ?? built.at(-1));
  const taken = Object.values(declared).map(({ port, env }: ServiceConfig) => port ?? Number(env?.PORT));
  const free = Array.from({ length: 2 * order.length }, (_, index) => firstPort + index).filter(
    (port) => !taken.includes(port),
  );
  const others = built.filter((name) => name !== main);
  return order.map((name) => {
    const service = asCommands(declared[name] ?? {});
    if (service.preset) return presetService(name, service.preset, service);
    const { port, seedEachTime, resources, needs = [] } = service;
    const [ready, readyCommand] = typeof service.ready === "object" ? [undefined, service.ready.run] : [service.ready];
    const isByHand = isSetUpByHand(service, config);
    const project = isByHand ? detectLittle(root, service.dir ?? ".") : detectProject(root, service.dir);
    const settled = settle(service, project);
    const isMain = name === main;
    return {
      ...settled,
      name,
      isMain,
      listens: "start" in settled.commands && (isMain || port !== undefined || ready !== undefined),
      port,
      defaultPort: Number(settled.env.PORT) || (free[others.indexOf(name) + 1] ?? firstPort),
      ready,
      readyCommand,
      needs,
      seedEachTime,
      resources,
      guessed: isByHand
        ? undefined
        : guessesOf(service, { ...project, leftOut: stillLeftOut(project.leftOut, declared) }, !hasOwn && !isMain),
    };
  });
}

/** A job is a service that only prepares data. */
const asCommands = ({ job, ...service }: ServiceConfig): ServiceConfig =>
  job ? { ...service, migrate: job, start: false } : service;

/** Whoever names the start command, or has written workflows for a build of their own, wants no guesses. */
function isSetUpByHand({ install, build, start }: ServiceConfig, { workflows = [] }: Config): boolean {
  const stepsStartIt = workflows.some(({ steps }) => steps.some((step) => "start" in step));
  return start !== undefined || stepsStartIt || (workflows.length > 0 && Boolean(install || build));
}

const valuesOf = (guesses: Record<string, Guess>) =>
  Object.fromEntries(Object.entries(guesses).map(([name, { value }]) => [name, value]));

/** What is declared wins over what was detected, and `false` leaves nothing. */
function settle(service: ServiceConfig, project: Project) {
  const detected = { ...project, start: project.starts[0], seed: undefined };
  const commandFor = (key: Stage | "test" | "lint") => (service[key] ?? detected[key]?.value) || undefined;
  const env = { ...valuesOf(project.env), ...service.env };
  return {
    dir: project.dir,
    commands: Object.fromEntries(stages.flatMap((stage) => (commandFor(stage) ? [[stage, commandFor(stage)]] : []))),
    env,
    decoys: Object.keys(project.decoys).filter((name) => !(name in env)),
    programs: service.programs ?? valuesOf(project.programs),
    checks: { test: commandFor("test"), lint: commandFor("lint") },
    image: service.image ?? (project.toolchain && imageFor(project.toolchain)),
  };
}

function startOrder(services: Record<string, ServiceConfig>): string[] {
  const order = new Set<string>();
  const add = (name: string) => {
    if (order.has(name)) return;
    for (const need of services[name]?.needs ?? []) add(need);
    order.add(name);
  };
  // A preset comes first even when no service says that it needs it.
  for (const name of Object.keys(services)) if (services[name]?.preset) add(name);
  Object.keys(services).forEach(add);
  return [...order];
}
