import { Readable } from "node:stream";
import type { Context, MiddlewareHandler } from "hono";
import { HTTPException } from "hono/http-exception";
import type { ClientErrorStatusCode } from "hono/utils/http-status";
import { z } from "zod";
import type { Refusal } from "../../crds/run-api.ts";
import { maxJsonNesting, nestsDeeperThan } from "../../lib/json.ts";
import { shorten } from "../../lib/text.ts";
import type { Claims, Role, Signer } from "../signer.ts";
import type { AttemptFiles, Grant } from "../store/attempt-files.ts";
import type { Store } from "../store/store.ts";

export interface Caller extends Claims {
  grant: Grant;
  files: AttemptFiles;
}

export type WithCaller = { Variables: { caller: Caller } };

/** What is kept from one run serves only its repository, and what was made with credentials never serves a fork. */
export const keptKey = (kind: "build" | "image", { grant }: Caller, key: string): string =>
  JSON.stringify([kind, grant.repository, grant.ownCommits ?? false, key]);

export const refusal = (status: ClientErrorStatusCode, body: Refusal) =>
  new HTTPException(status, { message: body.message, res: Response.json(body) });

/** Admits the one role, and only while its attempt is open: granted, and with no report handed in. */
export function allow(role: Role, { signer, store }: { signer: Signer; store: Store }): MiddlewareHandler<WithCaller> {
  return async (c, next) => {
    const claims = await signer.verifyRunApiToken(c.req.header("authorization")?.replace(/^Bearer /, "") ?? "");
    if (!claims) throw refusal(401, { message: "The token is missing or invalid." });
    const files = store.attempt(claims);
    const grant = await files.grant.read();
    if (!grant || (await files.submission.exists())) throw refusal(401, { message: "The token's attempt has ended." });
    if (claims.role !== role) throw refusal(403, { message: `Only the ${role} may do this.` });
    c.set("caller", { ...claims, grant, files });
    await next();
  };
}

export function validated<T>(schema: z.ZodType<T>, value: unknown): T {
  const parsed = schema.safeParse(value);
  if (!parsed.success) throw refusal(400, { message: shorten(z.prettifyError(parsed.error), 2000) });
  return parsed.data;
}

export const bodyOf = (c: Context) => (c.req.raw.body ?? new Blob().stream()) as unknown as AsyncIterable<Uint8Array>;

export const webStream = (content: Readable) => Readable.toWeb(content) as ReadableStream;

export async function jsonBody<T>(c: Context, schema: z.ZodType<T>): Promise<T> {
  const body = await c.req.json().catch((error) => {
    throw error instanceof SyntaxError ? refusal(400, { message: "The body is not JSON." }) : error;
  });
  if (nestsDeeperThan(maxJsonNesting, body))
    throw refusal(400, { message: `The body is nested deeper than the limit of ${maxJsonNesting} levels.` });
  return validated(schema, body);
}
