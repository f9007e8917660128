import { createHash } from "node:crypto";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { Hono } from "hono";
import { builtImageSchema, type Descriptor, descriptorSchema } from "../../crds/image.ts";
import { cacheKeySchema } from "../../crds/run-api.ts";
import { formatImage, parseImage } from "../../lib/image-reference.ts";
import { bytesOf } from "../quantity.ts";
import { contentDigest } from "../registry/describe.ts";
import { manifestType } from "../registry/repository.ts";
import type { Grant } from "../store/attempt-files.ts";
import { bodyOf, jsonBody, validated } from "./bodies.ts";
import { type Caller, keptKey, type WithCaller } from "./caller.ts";
import type { ServerDeps } from "./deps.ts";
import { refusal } from "./errors.ts";
import { openBlob, pinImage } from "./image-routes.ts";

export function allowsBuilds({ settings, registries }: ServerDeps, grant: Grant): boolean {
  const home = parseImage(settings.builds.repository);
  return grant.allowsRoot === true && home !== undefined && registries.admits(home.host, grant);
}

export const buildsRefused = () =>
  refusal(403, { reason: "BuildsNotAllowed", message: "This run may not build images." });

/** Docker's format differs from OCI's only in its names. */
const asOci = ({ mediaType, digest, size }: Descriptor): Descriptor => ({
  mediaType: mediaType
    .replace("docker.image.rootfs.diff.tar", "oci.image.layer.v1.tar")
    .replace(/\.gzip$/, "+gzip")
    .replace("docker.container.image.v1", "oci.image.config.v1"),
  digest,
  size,
});

/** The operator pushes what a run has built, so that no sandbox holds the credentials. */
export function builtRoutes(deps: ServerDeps) {
  const { settings, registries, cache } = deps;
  const homeOf = async ({ grant }: Caller) => {
    const home = parseImage(settings.builds.repository);
    if (!home || !allowsBuilds(deps, grant)) throw buildsRefused();
    return { home, repository: await registries.repository(home, grant) };
  };

  return new Hono<WithCaller>()
    .put("/:digest", async (c) => {
      const { files } = c.var.caller;
      const { repository } = await homeOf(c.var.caller);
      const blob = validated(descriptorSchema, {
        mediaType: "",
        digest: c.req.param("digest"),
        size: Number(c.req.query("size")),
      });
      const pushed = { ...(await files.pushedBlobs.read()), [blob.digest]: blob.size };
      if (Object.values(pushed).reduce((sum, size) => sum + size) > bytesOf(settings.policy.maxPodDisk)) {
        throw refusal(413, {
          reason: "ResourcesNotAllowed",
          message: "The built images are larger than the Helm value policy.maxPodDisk.",
        });
      }
      // Sent even if the registry has it: to name a digest must not be enough to get another run's layer.
      await repository.putBlob(blob, Readable.from(checked(blob, bodyOf(c))));
      await files.pushedBlobs.write(pushed);
      return c.body(null, 204);
    })
    .post("/", async (c) => {
      const { caller } = c.var;
      const { home, repository } = await homeOf(caller);
      const { config, layers, cacheKey } = await jsonBody(c, builtImageSchema);
      const pushed = (await caller.files.pushedBlobs.read()) ?? {};
      const pinned = new Map(Object.entries((await caller.files.images.read()) ?? {}));
      for (const { from = "", ...blob } of [{ ...config, from: "" }, ...layers]) {
        if (blob.digest in pushed) continue;
        if (!pinned.get(from)?.includes(blob.digest))
          throw refusal(400, { message: `The blob ${blob.digest} is not this run's.` });
        if (!(await repository.has(blob)))
          await repository.putBlob(blob, await openBlob(deps, caller, from, blob.digest));
      }
      const manifest = JSON.stringify({
        schemaVersion: 2,
        mediaType: manifestType,
        config: asOci(config),
        layers: layers.map(asOci),
      });
      const version = contentDigest(manifest);
      await repository.putManifest(version.replace(":", "-"), manifest);
      const reference = formatImage({ ...home, version });
      await pinImage(deps, caller, reference);
      if (cacheKey) await cache?.put(keptKey("image", caller, cacheKey), Readable.from([Buffer.from(reference)]));
      return c.json({ reference });
    })
    .get("/", async (c) => {
      const { caller } = c.var;
      const kept = await cache?.open(keptKey("image", caller, validated(cacheKeySchema, c.req.query("cacheKey"))));
      // The registry may have cleared it away since.
      const image = kept && (await pinImage(deps, caller, await text(kept)));
      return c.json({ reference: image?.reference });
    });
}

/** Holds the end back until all has matched, since a registry that has the blob may not look. */
async function* checked({ digest }: Descriptor, content: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
  const hash = createHash("sha256");
  let held: Uint8Array | undefined;
  for await (const chunk of content) {
    if (held) yield held;
    hash.update(chunk);
    held = chunk;
  }
  if (`sha256:${hash.digest("hex")}` !== digest) throw new Error(`the content is not ${digest}`);
  if (held) yield held;
}
