import { createLocalJWKSet, jwtVerify } from "jose";
import * as openid from "openid-client";
import { expect, test } from "vitest";
import { startGateway } from "../test-support.ts";

const users = { ada: { groups: ["admin"] }, "<b>Bob": { email: "bob@shop.example", sub: 7 } };
const callback = "http://localhost:3000/callback";

async function startProvider(settings = {}, ...otherRules) {
  const gateway = await startGateway();
  await gateway.client.setMocks({ "login.example": [{ oidc: { users, ...settings } }, ...otherRules] });
  const post = (url, form) => gateway.send(url, { method: "POST", body: String(new URLSearchParams(form)) });
  const fetchThere = async (url, { method, headers, body }) => {
    const reply = await gateway.send(url, { method, headers, body: body && String(body) });
    return new Response(reply.text, reply);
  };
  const discover = (issuer) =>
    openid.discovery(new URL(issuer), "shop", undefined, openid.ClientSecretBasic("any"), {
      [openid.customFetch]: fetchThere,
      execute: [openid.enableNonRepudiationChecks],
    });
  return { ...gateway, post, discover };
}

async function signIn({ post }, client, user) {
  const pkceCodeVerifier = openid.randomPKCECodeVerifier();
  const url = openid.buildAuthorizationUrl(client, {
    redirect_uri: callback,
    scope: "openid email",
    state: "s",
    nonce: "n",
    code_challenge: await openid.calculatePKCECodeChallenge(pkceCodeVerifier),
    code_challenge_method: "S256",
  });
  const { headers } = await post(url.href, { user });
  const checks = { pkceCodeVerifier, expectedState: "s", expectedNonce: "n" };
  return { url, back: new URL(headers.location), cookie: headers["set-cookie"].split(";")[0], checks };
}

test.for([
  "https://login.example",
  "https://login.example/realms/shop",
  "https://login.example/oauth2/default",
  "https://login.example/tenant/v2.0",
  "https://login.example/oauth2",
])("a certified client signs in at %s, renews its token and reads the user", async (issuer) => {
  const provider = await startProvider();
  const client = await provider.discover(issuer);
  const { back, checks } = await signIn(provider, client, "ada");
  const tokens = await openid.authorizationCodeGrant(client, back, checks);
  const ada = { sub: "ada", email: "ada@example.com", email_verified: true, groups: ["admin"] };
  expect(tokens.claims()).toMatchObject({ ...ada, iss: issuer, aud: "shop" });

  await provider.client.setMocks({ "login.example": [{ oidc: { users } }] });
  const renewed = await openid.refreshTokenGrant(client, tokens.refresh_token);
  expect(await openid.fetchUserInfo(client, renewed.access_token, "ada")).toMatchObject(ada);
});

test("an app with its provider's addresses written in gets tokens for its issuer and audience", async () => {
  const issuer = "https://login.example/";
  const { post, send } = await startProvider({ issuer, audience: "orders" });
  const reply = await post("https://login.example/oauth/token", {
    grant_type: "password",
    username: "bob@shop.example",
  });
  const keys = createLocalJWKSet(JSON.parse((await send("https://login.example/.well-known/jwks.json")).text));
  const { payload } = await jwtVerify(JSON.parse(reply.text).access_token, keys, { issuer, audience: "orders" });
  expect(payload).toMatchObject({ sub: "7", email: "bob@shop.example" });
});

test("a client can act for itself, and has no user", async () => {
  const client = await (await startProvider()).discover("https://login.example");
  const tokens = await openid.clientCredentialsGrant(client, { scope: "read" });
  expect([tokens.scope, tokens.id_token]).toEqual(["read", undefined]);
  await expect(openid.fetchUserInfo(client, tokens.access_token, "shop")).rejects.toThrow();
});

test("an app's own mistakes are refused, as a real provider would", async () => {
  const provider = await startProvider();
  const client = await provider.discover("https://login.example");
  const { back, checks } = await signIn(provider, client, "ada");
  const code = back.searchParams.get("code");
  const errorOf = async (form) => JSON.parse((await provider.post("https://login.example/token", form)).text).error;
  const asCode = { grant_type: "authorization_code", code, code_verifier: checks.pkceCodeVerifier };
  expect(await errorOf(asCode)).toBeUndefined();
  for (const form of [
    { ...asCode, code_verifier: "other" },
    { grant_type: "authorization_code", code },
    { ...asCode, code: `${code}x` },
    { grant_type: "refresh_token", refresh_token: code },
    { grant_type: "password", username: "eve" },
  ]) {
    expect(await errorOf(form), JSON.stringify(form)).toBe("invalid_grant");
  }
});

test("a browser is asked once, and again after it has signed out", async () => {
  const provider = await startProvider();
  const { url, cookie } = await signIn(provider, await provider.discover("https://login.example"), "ada");
  const open = (more, headers = {}) => provider.send(`${url}${more}`, { headers });
  expect((await open("")).text).toContain("Continue as &lt;b&gt;Bob");
  expect((await open("&prompt=none")).headers.location).toBe(`${callback}?error=login_required&state=s`);
  expect((await open("&prompt=none", { cookie })).headers.location).toMatch(/\?code=.+&state=s$/);
  expect((await open("&prompt=login", { cookie })).status).toBe(200);
  expect((await open("&response_mode=form_post", { cookie })).text).toContain(`action="${callback}"`);

  const out = await provider.send("https://login.example/v2/logout?returnTo=http://localhost:3000/");
  expect(out.headers.location).toBe("http://localhost:3000/");
  expect((await open("", { cookie: out.headers["set-cookie"].split(";")[0] })).status).toBe(200);
});

test("other paths of the host are left to the rules after it", async () => {
  const { send } = await startProvider({}, { when: "GET /api/users", reply: { json: [] } });
  expect((await send("https://login.example/api/users")).text).toBe("[]");
  expect((await send("https://login.example/api/roles")).status).toBe(502);
});
