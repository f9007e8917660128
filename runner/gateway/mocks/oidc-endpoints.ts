/** An app may have its provider's addresses written into it, so each endpoint goes by the names that are in use. */
const endpoints = {
  discovery: /\/\.well-known\/(openid-configuration|oauth-authorization-server)$/,
  keys: /\/(\.well-known\/)?(jwks(\.json)?|certs|keys)$/,
  authorize: /\/(authorize|auth)$/,
  token: /\/token$/,
  userinfo: /\/userinfo$/i,
  logout: /\/(logout|end[_-]?session)$/,
};
export type Endpoint = keyof typeof endpoints;

/** What Keycloak, Okta, Auth0 and others put between the issuer and an endpoint. */
const infix = /(\/protocol\/openid-connect|(\/oauth2?)?(\/v1)?|\/connect)$/;

export function endpointOf({ origin, pathname }: URL): { endpoint: Endpoint; issuer: string } | undefined {
  const path = pathname.replace(/\/$/, "");
  const [endpoint, pattern] = Object.entries(endpoints).find(([, one]) => one.test(path)) ?? [];
  if (!pattern) return undefined;
  const before = path.replace(pattern, "");
  return {
    endpoint: endpoint as Endpoint,
    issuer: origin + (endpoint === "discovery" ? before : before.replace(infix, "")),
  };
}

export function discovery(issuer: string): object {
  // Under a whole infix, so that the issuer can be read off each address again, whatever it ends in.
  const at = (name: string) => `${issuer.replace(/\/$/, "")}/protocol/openid-connect/${name}`;
  return {
    issuer,
    authorization_endpoint: at("authorize"),
    token_endpoint: at("token"),
    userinfo_endpoint: at("userinfo"),
    jwks_uri: at("jwks"),
    end_session_endpoint: at("logout"),
    response_types_supported: ["code"],
    response_modes_supported: ["query", "fragment", "form_post"],
    grant_types_supported: ["authorization_code", "refresh_token", "password", "client_credentials"],
    code_challenge_methods_supported: ["S256", "plain"],
    subject_types_supported: ["public"],
    id_token_signing_alg_values_supported: ["RS256"],
    token_endpoint_auth_methods_supported: ["client_secret_basic", "client_secret_post", "none"],
    scopes_supported: ["openid", "profile", "email", "offline_access"],
  };
}
