import { buffer } from "node:stream/consumers";
import { type Context, Hono } from "hono";
import { RunError } from "../../crds/verdict.ts";
import { advertisement, type GitRemote } from "../github/git-remote.ts";
import { bodyOf, refusal, type WithCaller, webStream } from "./caller.ts";

const relayedRequestHeaders = ["accept", "content-encoding", "content-type", "git-protocol"];

/** Fetching from the run's one repository. The operator adds the credential, and passes the pack on unread. */
export function gitRoutes(git: GitRemote) {
  async function relay(c: Context<WithCaller>, endpoint: typeof advertisement | "git-upload-pack", body?: Uint8Array) {
    const headers = Object.fromEntries([...c.req.raw.headers].filter(([name]) => relayedRequestHeaders.includes(name)));
    try {
      const reply = await git.call(c.var.caller.grant.repository, {
        endpoint,
        headers,
        body,
        signal: c.req.raw.signal,
      });
      const contentType = String(reply.headers["content-type"]);
      return c.body(webStream(reply.body), 200, { "content-type": contentType });
    } catch (error) {
      throw error instanceof RunError ? refusal(403, { reason: error.reason, message: error.message }) : error;
    }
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
