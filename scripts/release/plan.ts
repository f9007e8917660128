import { readFile } from "node:fs/promises";
import { join } from "node:path";
import semver from "semver";
import { parse } from "yaml";

export interface Release {
  version: string;
  prerelease: boolean;
  /** Of the registry, to log in to. */
  host: string;
  image: string;
  /** Where `helm push` puts the chart. */
  charts: string;
}

const registryPattern = /^(localhost|[a-z\d-]+(\.[a-z\d-]+)+)(:\d+)?(\/[a-z\d]+([._-]+[a-z\d]+)*)*$/;

/** Refuses a tag that is not the version which the checkout at `root` states. */
export async function planRelease(root: string, tag: string, registry: string): Promise<Release> {
  const version = tag.slice(1);
  // An image's tag cannot hold the + of build metadata, which `valid` drops.
  if (!tag.startsWith("v") || semver.valid(version) !== version)
    throw new Error(`The tag ${JSON.stringify(tag)} is not a version such as v1.2.3 or v1.2.3-rc.1.`);
  const others = Object.entries(await statedVersions(root)).filter(([, stated]) => stated !== version);
  if (others.length > 0)
    throw new Error(`The tag is ${tag}, but ${others.map(([place, stated]) => `${place} is ${stated}`).join(", ")}.`);
  if (!registryPattern.test(registry))
    throw new Error(
      `REGISTRY must be in lower case, such as registry.example/acme, and is ${JSON.stringify(registry)}.`,
    );

  return {
    version,
    prerelease: semver.prerelease(version) !== null,
    host: registry.replace(/\/.*/, ""),
    image: `${registry}/trialrun:${version}`,
    charts: `oci://${registry}/charts`,
  };
}

async function statedVersions(root: string): Promise<Record<string, unknown>> {
  const read = async (path: string) => parse(await readFile(join(root, path), "utf8"));
  const chart = await read("charts/trialrun/Chart.yaml");
  return {
    "version in package.json": (await read("package.json")).version,
    "version in Chart.yaml": chart.version,
    "appVersion in Chart.yaml": chart.appVersion,
    "the tag of image.reference in values.yaml": (await read("charts/trialrun/values.yaml")).image.reference
      .split(":")
      .at(-1),
  };
}
