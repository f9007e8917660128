import { findOperation, type OperationMatch } from "./api-description.ts";
import { checkRequest, replyProblems } from "./conformance.ts";
import { apiToken } from "./credentials.ts";
import { errorReply, type Incoming, notFound, Refusal, type Reply } from "./exchange.ts";
import { operations } from "./operations.ts";
import type { Site } from "./site.ts";

export async function serveRestApi(site: Site, request: Incoming): Promise<Reply> {
  checkCaller(site, request);
  const match = findOperation(request.method, request.path);
  if (!match) throw notFound("not in GitHub's API description");

  const holdToDescription = (reply: Reply) => {
    for (const problem of replyProblems(match.operation, reply)) request.recordViolation(problem);
    return reply;
  };
  try {
    return holdToDescription(await perform(site, request, match));
  } catch (error) {
    if (error instanceof Refusal) holdToDescription(error.reply);
    throw error;
  }
}

function checkCaller(site: Site, { headers, path }: Incoming): void {
  if (!headers["user-agent"]) {
    const body = "Request forbidden by administrative rules. Please make sure your request has a User-Agent header.";
    throw new Refusal("no User-Agent", { status: 403, body });
  }
  if (!headers.authorization) {
    // Every repository here is private, and GitHub hides those from strangers.
    if (path.startsWith("/repos/")) throw notFound("no token");
    throw new Refusal("no token", errorReply(401, "Requires authentication"));
  }
  if (apiToken(headers.authorization) !== site.token)
    throw new Refusal("bad token", errorReply(401, "Bad credentials"));
}

function perform(site: Site, request: Incoming, match: OperationMatch): Reply | Promise<Reply> {
  const { operationId } = match.operation;
  const operation = operations[operationId];
  if (!operation) throw notFound(`the stand-in does not serve ${operationId}`);
  if (/vnd\.github(\.v3)?\.(diff|patch|html|text|full)/.test(request.headers.accept ?? "")) {
    throw new Refusal(`the stand-in does not serve ${request.headers.accept}`, errorReply(406, "Not Acceptable"));
  }
  return operation({ site, request, pathValues: match.pathValues, body: checkRequest(request, match) });
}
