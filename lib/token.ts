import { randomBytes, timingSafeEqual } from "node:crypto";
import { sha256 } from "./hash.ts";

export const newToken = (): string => randomBytes(32).toString("base64url");

/** Servers that branch code can read keep only this digest, from which the token cannot be recovered. */
export const digestOf = (token: string): string => sha256(token);

export function presentsToken(authorization: string | undefined, digest: string): boolean {
  const presented = Buffer.from(digestOf(authorization?.replace(/^Bearer /, "") ?? ""));
  const expected = Buffer.from(digest);
  return presented.length === expected.length && timingSafeEqual(presented, expected);
}

export const basicLogin = (username: string, password: string): string =>
  `Basic ${Buffer.from(`${username}:${password}`).toString("base64")}`;
