import { generateKeyPairSync, type KeyObject } from "node:crypto";
import { type JWK, type JWTPayload, jwtVerify, SignJWT } from "jose";

const alg = "RS256";
const kid = "trialrun";
export const tokenSeconds = 86_400;

/** The `typ` of a token, so that one kind cannot pass for another. */
type Kind = "JWT" | "code" | "refresh";

/** One key for a whole run: an app may keep it, and a seed may keep a token, across resets. */
export class Signer {
  #pair: { publicKey: KeyObject; privateKey: KeyObject } | undefined;

  get publicKeys(): JWK[] {
    return [{ ...this.#keys.publicKey.export({ format: "jwk" }), alg, kid, use: "sig" }];
  }

  sign(typ: Kind, claims: JWTPayload): Promise<string> {
    const now = Math.floor(Date.now() / 1000);
    return new SignJWT({ iat: now, exp: now + tokenSeconds, ...claims })
      .setProtectedHeader({ alg, kid, typ })
      .sign(this.#keys.privateKey);
  }

  /** Nothing for a token that is not ours, or of another kind. */
  async read<Claims>(typ: Kind, token: string | null | undefined): Promise<Claims | undefined> {
    const result = await jwtVerify<Claims>(token ?? "", this.#keys.publicKey, { typ }).catch(() => undefined);
    return result?.payload;
  }

  get #keys() {
    this.#pair ??= generateKeyPairSync("rsa", { modulusLength: 2048 });
    return this.#pair;
  }
}
