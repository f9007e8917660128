import type { Config } from "../../crds/config.ts";
import { nameIssues } from "../../crds/config-rules.ts";
import type { SideRole } from "../../crds/report.ts";
import { RunError } from "../../crds/verdict.ts";
import { alone, isAlone } from "../engine/alone.ts";
import type { Composed } from "./compose/compose.ts";
import { configError } from "./configs.ts";
import type { Abilities, DeclaredConfig } from "./declared.ts";
import { Folder } from "./detect/folder.ts";
import { type ServiceSpec, servicesIn, servicesOnBoth } from "./services.ts";
import type { Source, Sources } from "./source.ts";

export interface Stacks {
  specs: Record<SideRole, ServiceSpec[]>;
  notes: string[];
}

/** In an order in which each comes after those that it needs. */
export async function resolveServices(config: Config, source: Source, abilities: Abilities): Promise<ServiceSpec[]> {
  const root = await Folder.of(source);
  const specs = servicesIn(withServices(config, await composed(config, source, root, abilities)), root);
  refuseUnrunnable(specs, abilities);
  return specs;
}

export async function resolveBothSides(
  configs: Record<SideRole, Config>,
  sources: Sources,
  abilities: Abilities,
): Promise<Stacks> {
  const [headRoot, baseRoot] = await Promise.all([Folder.of(sources.head), Folder.of(sources.base)]);
  const head = await composed(configs.head, sources.head, headRoot, abilities);
  const own = await composed(configs.base, sources.base, baseRoot, abilities);
  const borrows = own?.problems && !head?.problems;
  const declared = {
    head: withServices(configs.head, head),
    base: withMountsIn(baseRoot, borrows ? withServices(configs.head, head) : withServices(configs.base, own)),
  };
  const specs = servicesOnBoth(declared, { head: headRoot, base: baseRoot });
  for (const side of Object.values(specs)) refuseUnrunnable(side, abilities);
  const notes = head && !head.problems ? head.notes : [];
  return {
    specs: isAlone(sources) ? alone(specs.head) : specs,
    notes: borrows
      ? ["Base has no compose file that can be used, so head's services run on both sides.", ...notes]
      : notes,
  };
}

async function composed(
  config: Config,
  source: Source,
  root: Folder,
  abilities: Abilities,
): Promise<Composed | undefined> {
  return config.compose
    ? (await import("./compose/compose.ts")).composeServices(config, { source, root, abilities })
    : undefined;
}

function withServices(config: Config, compose: Composed | undefined): DeclaredConfig {
  if (!compose) return config;
  // Also when the change edits the file: what Trialrun cannot use may be sound for Docker.
  if (compose.problems) throw configError("InvalidCompose", "The compose file cannot be used", compose.problems);
  const whole = { ...config, services: compose.services };
  const problems = nameIssues(whole, [...Object.keys(compose.services), "web"]).map((issue) => ({
    ...issue,
    origin: "trialrun.yaml",
  }));
  if (problems.length > 0)
    throw configError("InvalidCompose", "The config and its compose file do not fit together", problems);
  return whole;
}

/** Base may run head's services, and a file that they mount may have come with the change. */
function withMountsIn(root: Folder, config: DeclaredConfig): DeclaredConfig {
  const services = Object.entries(config.services ?? {}).map(([name, service]) => {
    const present = Object.entries(service.mounts ?? {}).filter(([, from]) => root.has(from) || root.hasFolder(from));
    return [name, service.mounts ? { ...service, mounts: Object.fromEntries(present) } : service];
  });
  return { ...config, services: Object.fromEntries(services) };
}

function refuseUnrunnable(specs: ServiceSpec[], { images, builds }: Abilities): void {
  const built = specs.find(({ container }) => container?.build);
  if (images && built && !builds) {
    throw new RunError(
      "BuildsNotAllowed",
      `The service ${built.name} has a Dockerfile. To build it, an administrator sets the Helm value builds.repository, and baseline in this repository's rule of policy.access.`,
    );
  }
  if (images) return;
  const containers = specs
    .filter(({ container }) => container)
    .map(({ name, image, container }) => `${name} (${image ?? container?.build?.dockerfile})`);
  if (containers.length > 0) {
    throw new RunError(
      "NeedsCluster",
      `Images run only in a cluster: ${containers.join(", ")}. Pass --cluster, or give each a start command or a preset, or a place in compose.skip.`,
    );
  }
  const rivals = specs.filter(({ port }) => port && specs.filter((other) => other.port === port).length > 1);
  if (rivals.length > 0) {
    const ports = rivals.map(({ name, port }) => `${name} on ${port}`).join(", ");
    throw new RunError(
      "NeedsCluster",
      `Local services share one address, and these share a port: ${ports}. Pass --cluster, or change a port.`,
    );
  }
}
