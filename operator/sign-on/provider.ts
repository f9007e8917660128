import { createRemoteJWKSet, errors, type JWTVerifyGetKey, jwtVerify } from "jose";
import type * as OpenId from "openid-client";
import type { Redactor } from "../../lib/redact.ts";
import { readSecret } from "../kube/secrets.ts";
import type { SignOnSettings } from "./settings.ts";
import { type Claims, groupsIn } from "./viewer.ts";

const timeoutSeconds = 10;
const rediscoverMs = 60 * 60_000;

interface Client {
  openId: typeof OpenId;
  config: OpenId.Configuration;
  keys: JWTVerifyGetKey;
}

export interface Challenge {
  state: string;
  nonce: string;
  verifier: string;
}

/** The OpenID provider. It is first called when somebody signs in, so the operator runs without it. */
export class Provider {
  readonly #settings: SignOnSettings;
  readonly #callbackUrl: string;
  readonly #redactor: Redactor;
  #known?: { client: Promise<Client>; secret?: string; until: number };

  constructor(settings: SignOnSettings, callbackUrl: string, redactor: Redactor) {
    this.#settings = settings;
    this.#callbackUrl = callbackUrl;
    this.#redactor = redactor;
  }

  async authorizationUrl({ state, nonce, verifier }: Challenge): Promise<string> {
    const { openId, config } = await this.#client();
    return openId.buildAuthorizationUrl(config, {
      redirect_uri: this.#callbackUrl,
      scope: [...new Set(["openid", ...this.#settings.scopes])].join(" "),
      code_challenge: await openId.calculatePKCECodeChallenge(verifier),
      code_challenge_method: "S256",
      state,
      nonce,
    }).href;
  }

  /** `query` is what the provider sent the browser back with. */
  async redeem(query: string, { state, nonce, verifier }: Challenge): Promise<Claims> {
    const { openId, config } = await this.#client();
    const checks = { expectedState: state, expectedNonce: nonce, pkceCodeVerifier: verifier };
    const tokens = await openId.authorizationCodeGrant(config, new URL(this.#callbackUrl + query), checks);
    return this.#withGroups(tokens.claims() ?? {}, tokens.access_token);
  }

  /** Nothing unless the provider made the token for this client. It throws when the provider cannot be asked. */
  async claimsOfBearer(token: string): Promise<Claims | undefined> {
    const claims = await (token.split(".").length === 3 ? this.#verify(token) : this.#introspect(token));
    // A token that is tied to a key is worth nothing without proof of that key.
    if (!claims || claims.cnf) return undefined;
    const named = { ...claims, sub: claims.sub ?? claims.client_id };
    const { openId } = await this.#client();
    return this.#withGroups(named, token).catch((error) => {
      // Userinfo turns down all but a person's access token.
      if (error instanceof openId.WWWAuthenticateChallengeError || error instanceof openId.ClientError) return named;
      throw error;
    });
  }

  async #verify(token: string): Promise<Claims | undefined> {
    const { config, keys } = await this.#client();
    const expected = { issuer: config.serverMetadata().issuer, audience: this.#settings.clientId };
    try {
      return (await jwtVerify(token, keys, { ...expected, requiredClaims: ["exp", "sub"] })).payload;
    } catch (error) {
      const isOutage = error instanceof errors.JWKSTimeout || (error as errors.JOSEError).code === "ERR_JOSE_GENERIC";
      if (error instanceof errors.JOSEError && !isOutage) return undefined;
      throw error;
    }
  }

  /** Userinfo alone would not do: it answers for a token of any client. */
  async #introspect(token: string): Promise<Claims | undefined> {
    const { openId, config } = await this.#client();
    if (!config.serverMetadata().introspection_endpoint) return undefined;
    const answer = await openId.tokenIntrospection(config, token, { token_type_hint: "access_token" });
    const isOurs = [answer.aud ?? answer.client_id].flat().includes(this.#settings.clientId);
    return answer.active && isOurs ? answer : undefined;
  }

  async #withGroups(claims: Claims, accessToken: string): Promise<Claims> {
    const { openId, config } = await this.#client();
    if (groupsIn(claims, this.#settings) || !config.serverMetadata().userinfo_endpoint) return claims;
    return { ...(await openId.fetchUserInfo(config, accessToken, String(claims.sub))), ...claims };
  }

  async #client(): Promise<Client> {
    const secret = await readSecret(this.#settings.clientSecretFile, this.#redactor);
    if (!this.#known || this.#known.secret !== secret || this.#known.until < Date.now()) {
      const known = { client: discover(this.#settings, secret), secret, until: Date.now() + rediscoverMs };
      known.client.catch(() => {
        known.until = 0;
      });
      this.#known = known;
    }
    return this.#known.client;
  }
}

async function discover({ issuer, clientId }: SignOnSettings, secret: string | undefined): Promise<Client> {
  const openId = await import("openid-client");
  const authenticate: OpenId.ClientAuth = (server, ...request) => {
    // Servers disagree on how Basic encodes a secret, so it is the second choice.
    const takesPost = server.token_endpoint_auth_methods_supported?.includes("client_secret_post");
    const method = takesPost ? openId.ClientSecretPost : openId.ClientSecretBasic;
    return (secret ? method(secret) : openId.None())(server, ...request);
  };
  const config = await openId.discovery(new URL(issuer), clientId, undefined, authenticate, {
    timeout: timeoutSeconds,
    execute: [openId.enableNonRepudiationChecks, ...(issuer.startsWith("http:") ? [openId.allowInsecureRequests] : [])],
  });
  const { jwks_uri: keysUrl } = config.serverMetadata();
  if (!keysUrl) throw new Error("The provider's metadata has no jwks_uri");
  return { openId, config, keys: createRemoteJWKSet(new URL(keysUrl), { timeoutDuration: timeoutSeconds * 1000 }) };
}
