import { createHmac, timingSafeEqual } from "node:crypto";
import { errors, jwtVerify, SignJWT } from "jose";
import { z } from "zod";
import type { AttemptId } from "./run/attempt-id.ts";

const claimsSchema = z.object({
  uid: z.string(),
  attempt: z.int(),
  role: z.enum(["runner", "gateway"]),
  /** The run's queue key. */
  run: z.string(),
});
export type Claims = z.infer<typeof claimsSchema>;
export type Role = Claims["role"];
type Purpose = "evidence" | "access" | "preview" | "pull" | "memory" | "run";

/** It takes as long wherever they differ. */
export function isSameSecret(presented: string, expected: string): boolean {
  const [a, b] = [Buffer.from(presented), Buffer.from(expected)];
  return a.length === b.length && timingSafeEqual(a, b);
}

/** Everything here derives from one stored key, so a restarted operator honours what it handed out before. */
export class Signer {
  readonly #key: Uint8Array;

  constructor(key: Uint8Array) {
    this.#key = key;
  }

  /** It has no expiry of its own: the run API honours it only while its attempt is open. */
  runApiToken(claims: Claims): Promise<string> {
    return new SignJWT(claims).setProtectedHeader({ alg: "HS256" }).sign(this.#derive("run-api"));
  }

  async verifyRunApiToken(token: string): Promise<Claims | undefined> {
    try {
      const { payload } = await jwtVerify(token, this.#derive("run-api"), { algorithms: ["HS256"] });
      return claimsSchema.parse(payload);
    } catch (error) {
      if (error instanceof errors.JOSEError) return undefined;
      throw error;
    }
  }

  gatewayControlToken({ uid, attempt }: AttemptId): string {
    return this.#derive(`gateway-control/${uid}/${attempt}`).toString("base64url");
  }

  /** The operator shows it to the runner of a kept head. */
  previewToken({ uid, attempt }: AttemptId): string {
    return this.#derive(`preview-tunnel/${uid}/${attempt}`).toString("base64url");
  }

  /** For a URL that opens one thing of one attempt, or the one thing that a text names. */
  signature(purpose: Purpose, id: AttemptId | string): string {
    const subject = typeof id === "string" ? id : `${id.uid}/${id.attempt}`;
    return this.#derive(`${purpose}/${subject}`).toString("hex").slice(0, 32);
  }

  isSignature(purpose: Purpose, id: AttemptId | string, signature: string): boolean {
    return isSameSecret(signature, this.signature(purpose, id));
  }

  /** For what sign-on hands to a browser. */
  signOnKey(purpose: string): Uint8Array {
    return this.#derive(`sign-on/${purpose}`);
  }

  #derive(purpose: string): Buffer {
    return createHmac("sha256", this.#key).update(purpose).digest();
  }
}
