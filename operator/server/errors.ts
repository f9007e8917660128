import type { Context, ErrorHandler } from "hono";
import { HTTPException } from "hono/http-exception";
import { routePath } from "hono/route";
import type { ClientErrorStatusCode } from "hono/utils/http-status";
import type { Refusal } from "../../crds/run-api.ts";
import { RunError } from "../../crds/verdict.ts";
import { TooLarge } from "../../lib/bytes.ts";
import type { Logger } from "../../lib/log.ts";
import { RegistryFailed } from "../registry/repository.ts";
import { StoreUnavailable } from "../store/errors.ts";

export const refusal = (status: ClientErrorStatusCode, body: Refusal) =>
  new HTTPException(status, { message: body.message, res: Response.json(body) });

function asRefusal(error: Error): HTTPException | undefined {
  if (error instanceof TooLarge) return refusal(413, { message: error.message });
  if (error instanceof RunError) return refusal(403, { reason: error.reason, message: error.message });
  return error instanceof HTTPException ? error : undefined;
}

/** For the log. It has the route, since a path may hold a signature. */
export const describeCall = (c: Context) => ({ run: c.get("caller")?.run, method: c.req.method, route: routePath(c) });

export const answerErrors =
  (log: Logger): ErrorHandler =>
  (error, c) => {
    const call = describeCall(c);
    const refused = asRefusal(error);
    if (refused) {
      log.info({ ...call, status: refused.status, refusal: refused.message }, "Refused a call");
      return refused.getResponse();
    }
    log.error({ ...call, err: error }, "A call failed");
    if (error instanceof StoreUnavailable)
      return c.json({ message: "The operator's storage is unavailable. Its log says why." }, 503);
    if (error instanceof RegistryFailed) return c.json({ message: error.message }, 502);
    return c.json({ message: "The operator failed. Its log says why." }, 500);
  };
