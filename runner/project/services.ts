import type { PresetName, Resources, ServiceConfig } from "../../crds/config.ts";
import type { SideRole } from "../../crds/report.ts";
import { isMadeByCi, isStock, runsImage } from "../../crds/service-kind.ts";
import { type Container, containerOf } from "./container.ts";
import type { DeclaredConfig, DeclaredService } from "./declared.ts";
import { runAlike } from "./detect/alike.ts";
import { detectLittle, detectProject, type Project, undetected } from "./detect/detect.ts";
import type { Guess } from "./detect/detection.ts";
import type { Folder } from "./detect/folder.ts";
import { type Guessed, guessesOf } from "./detect/guesses.ts";
import { detectLayout, stillLeftOut } from "./detect/layout.ts";
import { imageFor } from "./detect/toolchain.ts";
import { presetService } from "./presets/service.ts";

const firstPort = 3000;

const stages = ["install", "build", "migrate", "start", "seed"] as const;
export type Stage = (typeof stages)[number];

/** A service with nothing left to detect. */
export interface ServiceSpec {
  name: string;
  preset?: PresetName;
  /** Set when it runs an image, and not commands on a copy of the source. */
  container?: Container;
  /** False for a preset, and for somebody else's image. */
  isFromBranch: boolean;
  isJob?: boolean;
  /** Steps that name no service address this one. */
  isMain: boolean;
  dir: string;
  commands: Partial<Record<Stage, string>>;
  /** Over HTTP. False for a command-line project, a worker, a job or a preset. */
  listens: boolean;
  /** Only when declared. */
  port?: number;
  /** Ports of localhost, and its own that they lead to. */
  publish?: Record<string, number>;
  aliases?: string[];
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

export function servicesOnBoth(
  configs: Record<SideRole, DeclaredConfig>,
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

/** In an order in which each comes after those that it needs. */
export function servicesIn(config: DeclaredConfig, root: Folder): ServiceSpec[] {
  const { services = {} } = config;
  // A compose file that only has the databases leaves the app to detection too.
  const hasOwn = Object.entries(services).some(([name, service]) =>
    config.compose ? !service.preset : !isStock(name, service),
  );
  const own = hasOwn ? {} : isSetUpByHand({}, config) ? { web: {} } : detectLayout(root);
  const declared: Record<string, DeclaredService> = { ...services, ...own };
  const order = startOrder(declared);
  const main = mainOf(order, declared, root);
  const taken = Object.values(declared).flatMap(({ port, env, publish = {} }) =>
    [port ?? env?.PORT, ...Object.keys(publish)].map(Number),
  );
  const free = Array.from({ length: 2 * order.length }, (_, index) => firstPort + index).filter(
    (port) => !taken.includes(port),
  );
  const others = order.filter((name) => name !== main && !declared[name]?.preset);
  return order.map((name) => {
    const { job, isJob = false, aliases, publish } = declared[name] ?? {};
    const service = asCommands(declared[name] ?? {});
    if (service.preset) return { ...presetService(name, service.preset, service), aliases, publish };
    const { port, seedEachTime, resources, needs = [] } = service;
    const [ready, readyCommand] = typeof service.ready === "object" ? [undefined, service.ready.run] : [service.ready];
    const container = isContainer(name, service) ? containerOf(name, service, root) : undefined;
    const isByHand = container !== undefined || (!service.detects && isSetUpByHand(service, config));
    const project = container
      ? undetected(service.dir ?? ".")
      : isByHand
        ? detectLittle(root, service.dir ?? ".")
        : detectProject(root, service.dir);
    const settled = settle(service, sharesFolder(name, order, declared) ? withoutChores(project) : project);
    const [isMain, isFromBranch] = [name === main, comesFromBranch(name, service, root)];
    const starts = "start" in settled.commands || (container !== undefined && !isJob && service.start !== false);
    return {
      ...settled,
      ...{
        name,
        isMain,
        isFromBranch,
        container,
        port,
        aliases,
        publish,
        ready,
        readyCommand,
        needs,
        seedEachTime,
        resources,
      },
      isJob: isJob || job !== undefined,
      listens: starts && (isMain || ready !== undefined || (port !== undefined && isFromBranch)),
      defaultPort: Number(settled.env.PORT) || (free[others.indexOf(name) + 1] ?? firstPort),
      guessed: isByHand
        ? undefined
        : guessesOf(
            service,
            {
              ...project,
              starts: service.start === undefined ? project.starts : [],
              leftOut: stillLeftOut(project.leftOut, declared, config.compose),
            },
            !hasOwn && !isMain,
          ),
    };
  });
}

const isContainer = (name: string, service: DeclaredService) =>
  service.isImage ?? (!service.detects && runsImage(name, service));

export const codeFile = /\.([cm]?[jt]sx?|py|go|php|rb|java|kt|cs|rs|exs?|html)$/;
const holdsCode = (root: Folder, path: string) => root.within(path).paths.some((file) => codeFile.test(file));

/** An image that has a folder of the project's code mounted is taken to run it. */
const comesFromBranch = (name: string, service: DeclaredService, root: Folder) =>
  !service.preset &&
  (!isContainer(name, service) ||
    service.dockerfile !== undefined ||
    isMadeByCi(service) ||
    Object.values(service.mounts ?? {}).some((from) => holdsCode(root, from)));

/**
 * The service that steps address: the one marked `main`, or else `web`, or else the last to start that publishes a port
 * and is, or needs, a service of the branch.
 */
function mainOf(order: string[], declared: Record<string, DeclaredService>, root: Folder): string | undefined {
  const services = order.map((name) => ({ ...declared[name], name })).filter(({ preset }) => !preset);
  const ours = services.filter((service) => comesFromBranch(service.name, service, root));
  const fronts = services.filter((service) =>
    ours.some(({ name }) => name === service.name || service.needs?.includes(name)),
  );
  const main =
    services.find(({ main }) => main) ??
    services.find(({ name }) => name === "web") ??
    fronts.findLast(({ publish = {} }) => Object.keys(publish).length > 0) ??
    ours.findLast(({ job, isJob }) => !job && !isJob) ??
    services.at(-1);
  return main?.name;
}

/** A compose file's worker or job, whose folder's migrations and tests are another service's to run. */
function sharesFolder(name: string, order: string[], declared: Record<string, DeclaredService>): boolean {
  const { detects, dir } = declared[name] ?? {};
  const sharing = order.filter((other) => declared[other]?.detects && declared[other]?.dir === dir);
  return detects === true && name !== (sharing.find((other) => declared[other]?.job) ?? sharing[0]);
}

const withoutChores = (project: Project): Project => ({
  ...project,
  migrate: undefined,
  test: undefined,
  lint: undefined,
  programs: {},
});

/** A job is a service that only prepares data. */
const asCommands = ({ job, ...service }: DeclaredService): DeclaredService =>
  job ? { ...service, migrate: job, start: false } : service;

/** Whoever names the start command, or has written workflows for a build of their own, wants no guesses. */
function isSetUpByHand({ install, build, start }: ServiceConfig, { workflows = [] }: DeclaredConfig): boolean {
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
