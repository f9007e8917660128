import { Hono } from "hono";
import type { Image } from "../../crds/image.ts";
import { parseImage } from "../../lib/image-reference.ts";
import { refuseImage } from "../policy.ts";
import { describeImage } from "../registry/describe.ts";
import type { Caller, WithCaller } from "./caller.ts";
import type { ServerDeps } from "./deps.ts";
import { refusal } from "./errors.ts";
import { replyStream } from "./reply-stream.ts";

/** Reads an image, and lets the attempt use it from now on. */
export async function pinImage(
  { registries }: ServerDeps,
  { files, grant }: Caller,
  reference: string,
): Promise<Image | undefined> {
  const wanted = parseImage(reference);
  if (!wanted)
    throw refusal(400, {
      reason: "ImageNotFound",
      message: `${JSON.stringify(reference)} is not the name of an image.`,
    });
  const found = await describeImage(await registries.repository(wanted, grant), wanted);
  if (found) await files.images.write({ ...(await files.images.read()), [found.image.reference]: found.digests });
  return found?.image;
}

/** Only a blob of an image that the attempt was told of. */
export async function openBlob(
  { registries }: ServerDeps,
  { files, grant }: Caller,
  reference: string,
  digest: string,
) {
  const image = parseImage(reference);
  const isPinned = image && new Map(Object.entries((await files.images.read()) ?? {})).get(reference)?.includes(digest);
  const reply = isPinned && (await (await registries.repository(image, grant)).get("blobs", digest));
  if (reply) return reply.body;
  throw refusal(404, { reason: "ImageNotFound", message: `The image ${reference} has no blob ${digest}.` });
}

export function imageRoutes(deps: ServerDeps) {
  return new Hono<WithCaller>().get("/", async (c) => {
    const { caller } = c.var;
    const { reference = "", blob } = c.req.query();
    if (blob) return c.body(replyStream(c, await openBlob(deps, caller, reference, blob), deps.log));
    const refused = refuseImage(reference, {
      ...deps.settings,
      pinned: Object.keys((await caller.files.images.read()) ?? {}),
    });
    if (refused) throw refusal(403, refused);
    const image = await pinImage(deps, caller, reference);
    if (!image) throw refusal(404, { reason: "ImageNeverCame", message: `The registry does not show ${reference}.` });
    return c.json(image);
  });
}
