import type { MiddlewareHandler } from "hono";
import type { Claims, Role } from "../signer.ts";
import type { AttemptFiles, Grant } from "../store/attempt-files.ts";
import type { ServerDeps } from "./deps.ts";
import { refusal } from "./errors.ts";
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
