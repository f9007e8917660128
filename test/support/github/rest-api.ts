import { createHash } from "node:crypto";
import type { Caller } from "./accounts.ts";
import { findOperation, type OperationMatch } from "./api-description.ts";
import { checkRequest, replyProblems } from "./conformance.ts";
import { apiToken } from "./credentials.ts";
import { errorReply, type Incoming, notFound, Refusal, type Reply } from "./exchange.ts";
import { operations } from "./operations/index.ts";
import type { Site } from "./site.ts";

export async function serveRestApi(site: Site, request: Incoming): Promise<Reply> {
  const caller = authenticate(site, request);
  const match = findOperation(request.method, request.path);
  if (!match) throw notFound("not in GitHub's API description");

  const holdToDescription = (reply: Reply) => {
    for (const problem of replyProblems(match.operation, reply)) request.recordViolation(problem);
    return reply;
  };
  try {
    return withEtag(request, holdToDescription(await perform(site, caller, request, match)));
  } catch (error) {
    if (error instanceof Refusal) holdToDescription(error.reply);
    throw error;
  }
}

function withEtag({ method, headers }: Incoming, reply: Reply): Reply {
  if (method !== "GET" || reply.status !== 200) return reply;
  const etag = `W/"${createHash("sha256")
    .update(JSON.stringify([headers.authorization, reply.json, reply.body]))
    .digest("hex")}"`;
  return headers["if-none-match"] === etag
    ? { status: 304, headers: { etag } }
    : { ...reply, headers: { ...reply.headers, etag } };
}

export function authenticate(site: Site, { headers, path }: Incoming): Caller {
  if (!headers["user-agent"]) {
    const body = "Request forbidden by administrative rules. Please make sure your request has a User-Agent header.";
    throw new Refusal("no User-Agent", { status: 403, body });
  }
  if (!headers.authorization) {
    // Every repository here is private, and GitHub hides those from strangers.
    if (path.startsWith("/repos/")) throw notFound("no token");
    throw new Refusal("no token", errorReply(401, "Requires authentication"));
  }
  const caller = site.accounts.callerWith(apiToken(headers.authorization));
  if (typeof caller === "object") return caller;
  // A client cannot know that a token has ended early.
  throw new Refusal(caller === "expired" ? "" : "bad token", errorReply(401, "Bad credentials"));
}

function perform(site: Site, caller: Caller, request: Incoming, match: OperationMatch): Reply | Promise<Reply> {
  const { operationId } = match.operation;
  const [permission = "", operation] = operations[operationId] ?? [];
  if (!operation) throw notFound(`the stand-in does not serve ${operationId}`);
  if (permission.includes(":") ? !caller.may(permission) : caller.kind !== permission) {
    throw new Refusal(`it needs ${permission}`, errorReply(403, "Resource not accessible by integration"));
  }
  if (/vnd\.github(\.v3)?\.(diff|patch|html|text|full)/.test(request.headers.accept ?? "")) {
    throw new Refusal(`the stand-in does not serve ${request.headers.accept}`, errorReply(406, "Not Acceptable"));
  }
  return operation({ site, caller, request, pathValues: match.pathValues, body: checkRequest(request, match) });
}
