import { createHash } from "node:crypto";
import { unescape as decode } from "node:querystring";
import type { Oidc } from "../../../crds/mock.ts";
import { parseJson } from "../../../lib/json.ts";
import type { OutboundRequest } from "../protocol.ts";
import { discovery, type Endpoint, endpointOf } from "./oidc-endpoints.ts";
import { sendBack, signedIn, signInPage, withSession } from "./oidc-page.ts";
import { Signer, tokenSeconds } from "./oidc-tokens.ts";
import { type Account, accountsOf, findAccount } from "./oidc-users.ts";

/** What a code or a refresh token stands for. They carry it themselves, so the provider keeps nothing. */
interface Grant {
  /** Absent when the client acts for itself. */
  user?: string;
  /** The parameters of the request that was granted. */
  asked: Record<string, string | undefined>;
}

interface Exchange {
  request: OutboundRequest;
  params: Grant["asked"];
  settings: Oidc;
  issuer: string;
  accounts: Account[];
}

const refusal = (error: string, description: string, status = 400) =>
  Response.json({ error, error_description: description }, { status });

/** An OpenID Connect provider that takes any client and any secret, and signs in each declared user. */
export class OidcProvider {
  readonly #signer = new Signer();

  /** Nothing for a path that is none of a provider's. */
  async answer(request: OutboundRequest, settings: Oidc): Promise<Response | undefined> {
    const called = endpointOf(request.url);
    if (!called) return undefined;
    const issuer = settings.issuer ?? called.issuer;
    const exchange = { request, params: paramsOf(request), settings, issuer, accounts: accountsOf(settings) };
    const handlers: Record<Endpoint, () => Response | Promise<Response>> = {
      discovery: () => Response.json(discovery(issuer)),
      keys: () => Response.json({ keys: this.#signer.publicKeys }),
      authorize: () => this.#authorize(exchange),
      token: () => this.#token(exchange),
      userinfo: () => this.#userinfo(exchange),
      logout: () => logout(exchange),
    };
    return handlers[called.endpoint]();
  }

  async #authorize({ request, params, accounts }: Exchange): Promise<Response> {
    const { redirect_uri: back = "", response_type: type, user, prompt, state } = params;
    if (!URL.canParse(back)) return refusal("invalid_request", "redirect_uri is not an address");
    const reply = (values: Grant["asked"]) => sendBack(back, { ...values, state }, params.response_mode);
    if (type !== "code") return reply({ error: "unsupported_response_type" });
    const remembered = /login|select_account/.test(prompt ?? "") ? undefined : signedIn(request);
    const account = findAccount(accounts, request.method === "POST" ? user : remembered);
    if (!account) return prompt === "none" ? reply({ error: "login_required" }) : signInPage(accounts, params);
    const { client_id, scope, nonce, audience, resource, code_challenge, code_challenge_method } = params;
    const asked = { client_id, scope, nonce, audience, resource, code_challenge, code_challenge_method };
    const code = await this.#signer.sign("code", { user: account.name, asked } satisfies Grant);
    return withSession(await reply({ code }), request.url, account.name);
  }

  async #token(exchange: Exchange): Promise<Response> {
    const { settings, issuer, accounts } = exchange;
    const grant = await this.#grantOf(exchange);
    if (grant instanceof Response) return grant;
    const { client_id: client = "client", scope = "openid", nonce, audience, resource } = grant.asked;
    const claims = findAccount(accounts, grant.user)?.claims;
    const common = { iss: issuer, sub: client, azp: client };
    const aud = settings.audience ?? audience ?? resource ?? client;
    const renewal: Grant = { user: grant.user, asked: { client_id: client, scope, audience, resource } };
    return Response.json({
      token_type: "Bearer",
      expires_in: tokenSeconds,
      scope,
      access_token: await this.#signer.sign("JWT", { ...common, aud, scope, client_id: client, ...claims }),
      id_token: claims && (await this.#signer.sign("JWT", { ...common, aud: client, nonce, ...claims })),
      refresh_token: claims && (await this.#signer.sign("refresh", { ...renewal })),
    });
  }

  async #grantOf({ params, accounts }: Exchange): Promise<Grant | Response> {
    const { grant_type: type, username } = params;
    const invalid = (description: string) => refusal("invalid_grant", description);
    if (type === "client_credentials") return { asked: params };
    if (type === "password") {
      const account = findAccount(accounts, username);
      return account ? { user: account.name, asked: params } : invalid(`${username} is not a declared user`);
    }
    if (type === "refresh_token")
      return (await this.#signer.read<Grant>("refresh", params.refresh_token)) ?? invalid("unknown refresh token");
    if (type !== "authorization_code") return refusal("unsupported_grant_type", `${type} is not supported`);
    const grant = await this.#signer.read<Grant>("code", params.code);
    if (!grant) return invalid("unknown code");
    return provesChallenge(params.code_verifier, grant.asked) ? grant : invalid("code_verifier does not fit");
  }

  async #userinfo({ request, params, accounts }: Exchange): Promise<Response> {
    const token = /^Bearer (.+)/i.exec(request.headers.get("authorization") ?? "")?.[1] ?? params.access_token;
    const { sub } = (await this.#signer.read<{ sub: string }>("JWT", token)) ?? {};
    const account = accounts.find(({ claims }) => claims.sub === sub);
    return account ? Response.json(account.claims) : refusal("invalid_token", "unknown access token", 401);
  }
}

/** From the query, a form or JSON, and the client's name from Basic authentication. */
function paramsOf({ url, headers, body }: OutboundRequest): Grant["asked"] {
  const json = parseJson(body.toString());
  const sent = typeof json === "object" && json ? Object.entries(json) : new URLSearchParams(body.toString());
  const basic = /^Basic (.+)/i.exec(headers.get("authorization") ?? "")?.[1];
  const [client] = basic ? Buffer.from(basic, "base64").toString().split(":") : [];
  return {
    ...(client && { client_id: decode(client) }),
    ...Object.fromEntries([...url.searchParams, ...sent].map(([name, value]) => [name, String(value)])),
  };
}

function provesChallenge(verifier: string | undefined, asked: Grant["asked"]): boolean {
  const { code_challenge: challenge, code_challenge_method: method } = asked;
  if (challenge === undefined || verifier === undefined) return challenge === undefined;
  return challenge === (method === "S256" ? createHash("sha256").update(verifier).digest("base64url") : verifier);
}

async function logout({ request, params }: Exchange): Promise<Response> {
  const back = params.post_logout_redirect_uri ?? params.returnTo ?? params.redirect_uri ?? "";
  const response = URL.canParse(back) ? await sendBack(back, { state: params.state }) : new Response("Signed out");
  return withSession(response, request.url, "");
}
