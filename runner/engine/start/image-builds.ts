import type { SideRole } from "../../../crds/report.ts";
import { builderPrefix } from "../../../crds/run-api.ts";
import { Builder } from "../../images/builder.ts";
import { type Recipe, recipesOf } from "../../images/recipe.ts";
import type { ServiceSpec } from "../../project/services.ts";
import type { Images, Sandbox } from "../../sandbox/sandbox.ts";
import { Side, type SideSetup } from "../../side/side.ts";
import { onBothSides, type RunEnvironment, sideRoles } from "../context.ts";
import { bringUp } from "./bring-up.ts";
import type { Project } from "./sides.ts";

type Setup = Omit<SideSetup, "name" | "host" | "specs" | "downloads">;

export interface Builds {
  /** Where a build failed, the builders stand in for the sides, and are judged as any side that does not come up. */
  standIns: Partial<Record<SideRole, Side>>;
  notes: string[];
}

/** Builds each Dockerfile, and gives its services the image. The specs change in place. */
export async function buildImages(
  { sandbox, progress }: RunEnvironment,
  { sources, configs, specs }: Project,
  setupOf: (role: SideRole) => Setup,
): Promise<Builds> {
  const { images } = sandbox;
  if (!images) return { standIns: {}, notes: [] };
  const hosts = { adminHosts: sandbox.downloadHosts, configHosts: configs.trusted.downloads ?? [] };
  const recipes = await onBothSides((role) =>
    recipesOf(specs[role], sources[role], images, [setupOf(role).mocks, hosts]),
  );
  const made = new Map<string, string>();
  for (const { key } of sandbox.cache ? recipes.base.filter(({ isLocked }) => isLocked) : []) {
    const reference = await images.findBuilt(key);
    if (reference) made.set(key, reference);
  }
  let kept = recipes.base.filter(({ key }) => made.has(key));
  const due = {
    base: recipes.base.filter(({ key }) => !made.has(key)),
    head: recipes.head.filter(({ key }) => !recipes.base.some((other) => other.key === key)),
  };

  const build = async (role: SideRole, wanted: Recipe[]) => {
    if (wanted.length === 0) return undefined;
    progress({ state: "doing", message: "Fetching the images that the Dockerfiles start from" });
    const { side, builders } = await createBuilders(sandbox, images, role, wanted, recipes.base, {
      ...setupOf(role),
      ...hosts,
    });
    if ((await bringUp(side)).failure) return { side, failed: true };
    for (const [{ key, isLocked }, builder] of builders) {
      // Nothing that head made is kept for another run.
      made.set(key, await builder.push(role === "base" && isLocked ? key : undefined));
    }
    return { side, failed: false };
  };
  const work = await onBothSides((role) => build(role, due[role]));
  // An image that both sides share was base's to build, and base may not have got to it.
  const lacking = recipes.head.filter(({ key }) => !made.has(key));
  if (lacking.length > 0 && !work.head?.failed) {
    if (work.head) await sandbox.removeSide(work.head.side.name);
    work.head = await build("head", lacking);
  }
  // What a RUN downloads may have moved since, and then base would not build today either.
  if (work.head?.failed && !work.base?.failed && kept.length > 0) {
    if (work.base) await sandbox.removeSide(work.base.side.name);
    work.base = await build("base", recipes.base);
    kept = [];
  }

  for (const { key, specs } of [...recipes.head, ...recipes.base]) for (const spec of specs) spec.image = made.get(key);
  const head = work.head?.failed ? work.head.side : undefined;
  const standIns = { head, base: work.base?.failed || head ? work.base?.side : undefined };
  for (const role of sideRoles) {
    const side = work[role]?.side;
    if (side && !Object.values(standIns).includes(side)) await sandbox.removeSide(side.name);
  }
  return { standIns, notes: kept.map(({ specs: [{ name }] }) => `Base's image of ${name} came from the cache.`) };
}

async function createBuilders(
  sandbox: Sandbox,
  images: Images,
  role: SideRole,
  recipes: Recipe[],
  trusted: Recipe[],
  setup: Setup & Omit<SideSetup["downloads"], "registries">,
) {
  const name = builderPrefix + role;
  const specs = recipes.map(builderSpec);
  const host = await sandbox.ensureSide(name, specs);
  const builders = new Map<Recipe, Builder>();
  const registries = await Promise.all(
    recipes.map(async (recipe) => {
      const [{ name }] = recipe.specs;
      const place = host.services.get(name);
      if (!place) return [];
      const builder = new Builder(place.supervisor, images, setup.timeouts.buildMs);
      builders.set(recipe, builder);
      await builder.prepare(recipe.build, recipe.dockerfile, recipe.from);
      return builder.registriesOf(trusted.find(({ specs }) => specs.some((spec) => spec.name === name))?.from ?? []);
    }),
  );
  const { adminHosts, configHosts } = setup;
  const side = await Side.create({
    ...setup,
    name,
    host,
    specs,
    downloads: { registries: registries.flat(), adminHosts, configHosts, mirrors: sandbox.packageMirrors },
  });
  return { side, builders };
}

function builderSpec({ build, specs: [{ name, defaultPort }] }: Recipe): ServiceSpec {
  const nothing = { needs: [], env: {}, decoys: [], programs: {}, checks: {} };
  return {
    ...nothing,
    name,
    isMain: false,
    isFromBranch: false,
    dir: ".",
    listens: false,
    defaultPort,
    commands: { build: Builder.commandFor(build) },
  };
}
