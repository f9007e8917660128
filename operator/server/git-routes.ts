import { buffer } from "node:stream/consumers";
import { type Context, Hono } from "hono";
import { advertisement } from "../github/git-remote.ts";
import { bodyOf } from "./bodies.ts";
import type { WithCaller } from "./caller.ts";
import type { ServerDeps } from "./deps.ts";
import { refusal } from "./errors.ts";
import { replyStream } from "./reply-stream.ts";

const relayedRequestHeaders = ["accept", "content-encoding", "content-type", "git-protocol"];

/** Fetching from the run's one repository. The operator adds the credential, and passes the pack on unread. */
export function gitRoutes({ git, log }: ServerDeps) {
  async function relay(c: Context<WithCaller>, endpoint: typeof advertisement | "git-upload-pack", body?: Uint8Array) {
    const headers = Object.fromEntries([...c.req.raw.headers].filter(([name]) => relayedRequestHeaders.includes(name)));
    const reply = await git.call(c.var.caller.grant.repository, { endpoint, headers, body, signal: c.req.raw.signal });
    return c.body(replyStream(c, reply.body, log), 200, { "content-type": String(reply.headers["content-type"]) });
  }

  const readOnly = () => refusal(403, { message: "Only git-upload-pack is relayed." });
  return new Hono<WithCaller>()
    .get("/info/refs", (c) => {
      if (c.req.query("service") !== "git-upload-pack") throw readOnly();
      return relay(c, advertisement);
    })
    .post("/git-upload-pack", async (c) => relay(c, "git-upload-pack", await buffer(bodyOf(c))))
    .all("*", () => {
      throw readOnly();
    });
}
