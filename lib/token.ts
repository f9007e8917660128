import { createHash, randomBytes, timingSafeEqual } from "node:crypto";

export const newToken = (): string => randomBytes(32).toString("base64url");

/** A server that branch code can read holds only this digest, which opens nothing. */
export const digestOf = (token: string): string => createHash("sha256").update(token).digest("hex");

export function presentsToken(authorization: string | undefined, digest: string): boolean {
  const presented = Buffer.from(digestOf(authorization?.replace(/^Bearer /, "") ?? ""));
  const expected = Buffer.from(digest);
  return presented.length === expected.length && timingSafeEqual(presented, expected);
}

export const basicLogin = (username: string, password: string): string =>
  `Basic ${Buffer.from(`${username}:${password}`).toString("base64")}`;
