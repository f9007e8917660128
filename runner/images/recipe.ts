import { posix } from "node:path";
import type { Image } from "../../crds/image.ts";
import { RunError } from "../../crds/verdict.ts";
import { decodeText, maxYamlBytes } from "../../crds/yaml-file.ts";
import { digestOf } from "../../lib/token.ts";
import type { DockerfileBuild } from "../project/container.ts";
import { isLocked } from "../project/locked.ts";
import type { ServiceSpec } from "../project/services.ts";
import type { Source } from "../project/source.ts";
import type { Images } from "../sandbox/sandbox.ts";
import { passedVariables } from "./builder.ts";
import { prepareDockerfile } from "./dockerfile.ts";
import { requireImage } from "./settle.ts";

const maxBaseImages = 10;

/** All that goes into one image. */
export interface Recipe {
  /** Equal for recipes that give the same image. */
  key: string;
  /** It would give the same image on another day too. */
  isLocked: boolean;
  build: DockerfileBuild;
  /** Absent when the commit has none. */
  dockerfile?: string;
  from: Image[];
  /** The services that run it. The first gives the builder its name. */
  specs: [ServiceSpec, ...ServiceSpec[]];
}

/** `circumstances` is whatever else could change what a RUN makes. */
export async function recipesOf(
  specs: ServiceSpec[],
  source: Source,
  images: Images,
  circumstances: unknown,
): Promise<Recipe[]> {
  const recipes = new Map<string, Recipe>();
  for (const spec of specs) {
    const build = spec.container?.build;
    if (!build) continue;
    const file = await source.file(posix.normalize(build.dockerfile));
    if (file && file.size > maxYamlBytes)
      throw new RunError("InvalidConfig", `${build.dockerfile} is larger than the limit of 1 MiB.`);
    const prepared = file && prepareDockerfile(decodeText(await file.read()), build.args, passedVariables);
    if (prepared && prepared.images.length > maxBaseImages)
      throw new RunError("InvalidConfig", `${build.dockerfile} names more than ${maxBaseImages} images.`);
    const from = await Promise.all((prepared?.images ?? []).map((reference) => requireImage(images, reference)));
    const prefix = posix.join(build.context, "/").replace(/^\.\/$/, "");
    const ignoreFile = posix.normalize(`${build.dockerfile}.dockerignore`);
    const inputs = [
      build,
      prepared?.text,
      from.map(({ reference }) => reference),
      await source.idOf(prefix),
      await source.idOf(ignoreFile),
      circumstances,
    ];
    const key = digestOf(JSON.stringify(inputs));
    const known = recipes.get(key);
    if (known) known.specs.push(spec);
    else
      recipes.set(key, {
        key,
        isLocked: await isLocked(source, prefix),
        build,
        dockerfile: prepared?.text,
        from,
        specs: [spec],
      });
  }
  return [...recipes.values()];
}
