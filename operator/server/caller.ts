import type { Context, MiddlewareHandler } from "hono";
import { HTTPException } from "hono/http-exception";
import type { ClientErrorStatusCode } from "hono/utils/http-status";
import { z } from "zod";
import type { Refusal } from "../../crds/run-api.ts";
import { maxJsonNesting, nestsDeeperThan } from "../../lib/json.ts";
import { shorten } from "../../lib/text.ts";
import type { Claims, Role } from "../signer.ts";
import type { AttemptFiles, Grant } from "../store/attempt-files.ts";
import type { ServerDeps } from "./deps.ts";
import { grantIfOpen } from "./open-attempt.ts";

export interface Caller extends Claims {
  grant: Grant;
  files: AttemptFiles;
  /** For after a wait that the caller can draw out, as for its body. */
  assertOpen(): Promise<unknown>;
}

export type WithCaller = { Variables: { caller: Caller } };

/** What is kept from one run serves only its repository, and what was made with credentials never serves a fork. */
export const keptKey = (kind: "build" | "image", { grant }: Caller, key: string): string =>
  JSON.stringify([kind, grant.repository, grant.ownCommits ?? false, key]);

export const refusal = (status: ClientErrorStatusCode, body: Refusal) =>
  new HTTPException(status, { message: body.message, res: Response.json(body) });

/** Admits the one role, and only while its attempt is open. */
export function allow(role: Role, deps: Pick<ServerDeps, "signer" | "store" | "runs">): MiddlewareHandler<WithCaller> {
  const { signer, store } = deps;
  return async (c, next) => {
    const claims = await signer.verifyRunApiToken(c.req.header("authorization")?.replace(/^Bearer /, "") ?? "");
    if (!claims) throw refusal(401, { message: "The token is missing or invalid." });
    const assertOpen = async () => {
      const grant = await grantIfOpen(deps, claims);
      if (!grant) throw refusal(401, { message: "The token's attempt has ended." });
      return grant;
    };
    const grant = await assertOpen();
    if (claims.role !== role) throw refusal(403, { message: `Only the ${role} may do this.` });
    c.set("caller", { ...claims, grant, files: store.attempt(claims), assertOpen });
    await next();
  };
}

export function validated<T>(schema: z.ZodType<T>, value: unknown): T {
  const parsed = schema.safeParse(value);
  if (!parsed.success) throw refusal(400, { message: shorten(z.prettifyError(parsed.error), 2000) });
  return parsed.data;
}

/** It fails at its end if the caller's attempt is over by then. */
export async function* bodyOf(c: Context): AsyncIterable<Uint8Array> {
  yield* (c.req.raw.body ?? []) as AsyncIterable<Uint8Array>;
  await c.get("caller")?.assertOpen();
}

export async function jsonBody<T>(c: Context, schema: z.ZodType<T>): Promise<T> {
  const body = await c.req.json().catch((error) => {
    throw error instanceof SyntaxError ? refusal(400, { message: "The body is not JSON." }) : error;
  });
  await c.get("caller")?.assertOpen();
  if (nestsDeeperThan(maxJsonNesting, body))
    throw refusal(400, { message: `The body is nested deeper than the limit of ${maxJsonNesting} levels.` });
  return validated(schema, body);
}
