import { z } from "zod";
import { digestSchema, type Image, imageConfigSchema, manifestSchema } from "../../crds/image.ts";
import { RunError } from "../../crds/verdict.ts";
import { sha256 } from "../../lib/hash.ts";
import { architecture, formatImage, type ImageReference } from "../../lib/image-reference.ts";
import { parseJson } from "../../lib/json.ts";
import { type ImageRepository, readSmall } from "./repository.ts";

const indexSchema = z.object({
  manifests: z.array(
    z.object({ digest: digestSchema, platform: z.object({ os: z.string(), architecture: z.string() }).optional() }),
  ),
});

export const contentDigest = (content: Buffer | string): string => `sha256:${sha256(content)}`;

/** The image for the operator's own platform, and the digests that it is made of. Nothing when it is not there. */
export async function describeImage(
  repository: ImageRepository,
  wanted: ImageReference,
): Promise<{ image: Image; digests: string[] } | undefined> {
  const unusable = (why: string) => new RunError("ImageNotFound", `The image ${formatImage(wanted)} ${why}.`);
  const read = async (kind: "manifests" | "blobs", version: string) => {
    const reply = await repository.get(kind, version);
    const bytes = reply && (await readSmall(reply.body));
    if (bytes && version.includes(":") && contentDigest(bytes) !== version) throw unusable("does not match its digest");
    return bytes;
  };

  let bytes = await read("manifests", wanted.version);
  const index = indexSchema.safeParse(parseJson(String(bytes))).data;
  if (index) {
    const own = index.manifests.find(
      ({ platform }) => !platform || (platform.os === "linux" && platform.architecture === architecture),
    );
    if (!own) throw unusable(`is not made for linux/${architecture}`);
    bytes = await read("manifests", own.digest);
  }
  if (!bytes) return undefined;

  const manifest = manifestSchema.safeParse(parseJson(String(bytes))).data;
  const config =
    manifest && imageConfigSchema.safeParse(parseJson(String(await read("blobs", manifest.config.digest)))).data;
  if (!manifest || !config) throw unusable("is no container image that can be read");
  const version = contentDigest(bytes);
  return {
    image: { reference: formatImage({ ...wanted, version }), manifest: String(bytes), config },
    digests: [version, ...[manifest.config, ...manifest.layers].map(({ digest }) => digest)],
  };
}
