import { Hono } from "hono";
import { recallOf } from "../memory/lessons.ts";
import { UnreadableMemory } from "../memory/store.ts";
import { refuseRepository } from "../policy.ts";
import { Trail } from "../sign-on/trail.ts";
import type { ServerDeps } from "./deps.ts";
import { answerErrors, refusal } from "./errors.ts";

/** What a run of the repository would be told. The address only reads, and ends with the namespace's access. */
export function memoryServer(deps: Pick<ServerDeps, "settings" | "signer" | "store" | "log" | "runs" | "audit">) {
  const { settings, signer, store, log } = deps;
  const trail = new Trail(deps);
  return new Hono()
    .get("/memory/:namespace/:name/:signature", async (c) => {
      const { namespace, name, signature } = c.req.param();
      const repository = Buffer.from(name, "base64url").toString();
      const isSigned = signer.isSignature("memory", `${namespace}/${name}`, signature);
      if (!isSigned || refuseRepository(settings.policy, namespace, repository)) {
        if (isSigned) trail.refused({ what: "memory", repository }, "its namespace may no longer run the repository");
        else trail.refused({ what: "memory" }, "the link is not signed");
        throw refusal(404, { message: "No memory has this address." });
      }
      trail.viewed({ what: "memory", repository });
      const memory = await store.memory.read(repository).catch((error) => {
        throw error instanceof UnreadableMemory ? refusal(409, { message: error.message }) : error;
      });
      return c.json(recallOf(memory));
    })
    .onError(answerErrors(log));
}
