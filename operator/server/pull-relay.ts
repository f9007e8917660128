import { Hono } from "hono";
import { parseImage } from "../../lib/image-reference.ts";
import { pathOf } from "../air-gap/image-mirror.ts";
import type { ServerDeps } from "./deps.ts";
import { answerErrors } from "./errors.ts";
import { grantIfOpen } from "./open-attempt.ts";
import { replyStream } from "./reply-stream.ts";

const route = /^\/v2\/([\w-]+)\/(\d+)\/(\w+)\/(.+)\/(manifests|blobs)\/(sha256:\w+)$/;

/** A read-only registry for nodes. It shows each open attempt's pinned images, so that no pull secret is needed. */
export function createPullRelay(deps: ServerDeps): Hono {
  const { signer, store, registries, log } = deps;
  return new Hono()
    .get("/v2/", (c) => c.json({}))
    .get("*", async (c) => {
      const [, uid = "", attempt, signature = "", path, kind, digest = ""] = route.exec(c.req.path) ?? [];
      const id = { uid, attempt: Number(attempt) };
      if (!signer.isSignature("pull", id, signature)) return c.notFound();
      const [grant, pinned = {}] = await Promise.all([grantIfOpen(deps, id), store.attempt(id).images.read()]);
      const image = Object.keys(pinned)
        .filter((reference) => pinned[reference]?.includes(digest))
        .map(parseImage)
        .find((one) => one && pathOf(one) === path);
      if (!grant || !image) return c.notFound();

      const method = c.req.method === "HEAD" ? "HEAD" : "GET";
      const reply = await (await registries.repository(image, grant)).get(
        kind === "blobs" ? kind : "manifests",
        digest,
        method,
      );
      if (!reply) return c.notFound();
      for (const name of ["content-type", "content-length"]) c.header(name, reply.headers[name]?.toString());
      c.header("docker-content-digest", digest);
      return method === "HEAD" ? reply.body.dump().then(() => c.body(null)) : c.body(replyStream(c, reply.body, log));
    })
    .onError(answerErrors(log));
}
