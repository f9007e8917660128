import { formatImage, type ImageReference, parseImage } from "../../lib/image-reference.ts";
import type { Settings } from "../settings.ts";

export type ImageSettings = Pick<Settings, "mirrors" | "registries" | "builds">;
type Repository = Pick<ImageReference, "host" | "name">;

/** A port's colon cannot stand in an image's path. */
export const pathOf = ({ host, name }: Repository): string => `${host.replace(":", "__")}/${name}`;

/** The repository's place in the image mirror, where it has one. The chart's `trialrun.image` does the same. */
export function inMirror({ mirrors, registries, builds }: ImageSettings, wanted: Repository): Repository | undefined {
  if (!mirrors?.images) return undefined;
  const [host = "", ...prefix] = mirrors.images.split("/");
  const built = parseImage(builds.repository);
  const isBuilt = wanted.host === built?.host && wanted.name === built.name;
  if (isBuilt || wanted.host === host || registries.images.some(({ host }) => host === wanted.host)) return undefined;
  return { host, name: [...prefix, pathOf(wanted)].join("/") };
}

/** The name by which a node pulls the image. */
export function mirroredName(settings: ImageSettings, reference: string): string {
  if (!settings.mirrors?.images) return reference;
  const image = parseImage(reference);
  // A runtime may read a name that we cannot, and must not go to its host.
  if (!image) return `${settings.mirrors.images}/${reference}`;
  const place = inMirror(settings, image);
  return place ? formatImage({ ...image, ...place }) : reference;
}

/** The hosts whose images nodes pull through the operator. With the mirror among them, that is `*`. */
export function relayedImageHosts({ mirrors, registries }: ImageSettings): string[] {
  const hosts = registries.pullHost ? registries.images.map(({ host }) => host) : [];
  return hosts.some((host) => host === mirrors?.images.split("/")[0]) ? ["*"] : hosts;
}
