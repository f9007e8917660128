import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { text } from "node:stream/consumers";
import { exportJWK, generateKeyPair, SignJWT } from "jose";
import Provider from "oidc-provider";
import { onTestFinished, vi } from "vitest";
import { listen } from "../../../lib/sockets.ts";

export const clientSecret = "the-secret-of-the-client";
export const manyGroups = Array.from({ length: 200 }, (_, index) => `a-department-with-a-long-name-${index}`);

const groupsOf: Record<string, string[]> = {
  shopper: ["shop", "canteen"],
  banker: ["bank"],
  auditor: ["security", "shop"],
  joiner: [...manyGroups, "shop"],
  visitor: [],
};

const keys = await generateKeyPair("RS256", { extractable: true });

/** The library oidc-provider, with a form that asks only for a name. By default, groups are in userinfo alone. */
export async function startProvider(callbackUrl: string, { groupsInIdToken = false } = {}) {
  const state = { isDown: false, paths: [] as string[] };
  const server = createServer((request, response) => {
    state.paths.push(new URL(request.url ?? "", issuer).pathname);
    if (state.isDown) response.writeHead(503).end();
    else if (request.url?.startsWith("/interaction/")) void interact(request, response);
    else provider.callback()(request, response);
  });
  const { port, close } = await listen(server, { host: "127.0.0.1", port: 0 });
  onTestFinished(close);
  const issuer = `http://127.0.0.1:${port}`;
  // It warns of keeping its state in memory.
  const warning = vi.spyOn(console, "warn").mockImplementation(() => {});
  const provider = new Provider(issuer, {
    clients: ["trialrun", "another"].map((id) => ({
      client_id: id,
      client_secret: clientSecret,
      redirect_uris: [callbackUrl],
    })),
    jwks: { keys: [await exportJWK(keys.privateKey)] },
    cookies: { keys: ["for-tests"] },
    claims: { email: ["email"], groups: ["groups"], profile: ["preferred_username"] },
    conformIdTokenClaims: !groupsInIdToken,
    pkce: { required: () => true },
    features: { devInteractions: { enabled: false }, introspection: { enabled: true, allowedPolicy: () => true } },
    ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
    findAccount: (_, sub) => ({
      accountId: sub,
      claims: () => ({ sub, email: `${sub}@acme.example`, groups: groupsOf[sub] }),
    }),
  });
  warning.mockRestore();

  const scope = "openid profile email groups";
  function grant(accountId: string, clientId: string): Promise<string> {
    const granted = new provider.Grant({ accountId, clientId });
    granted.addOIDCScope(scope);
    return granted.save();
  }

  async function interact(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (request.method === "GET") {
      const form = '<form method="post"><label>Name <input name="name"></label><button>Go on</button></form>';
      return void response.writeHead(200, { "content-type": "text/html" }).end(form);
    }
    const accountId = new URLSearchParams(await text(request)).get("name") ?? "";
    const result = groupsOf[accountId]
      ? { login: { accountId }, consent: { grantId: await grant(accountId, "trialrun") } }
      : { error: "access_denied" };
    await provider.interactionFinished(request, response, result);
  }

  return Object.assign(state, {
    issuer,
    jwt: (sub: string, claims: object = {}, key = keys.privateKey) =>
      new SignJWT({ iss: issuer, aud: "trialrun", sub, groups: groupsOf[sub], exp: Date.now() / 1000 + 600, ...claims })
        .setProtectedHeader({ alg: "RS256" })
        .sign(key),
    opaqueToken: async (accountId: string, clientId = "trialrun"): Promise<string> =>
      new provider.AccessToken({
        accountId,
        client: await provider.Client.find(clientId),
        grantId: await grant(accountId, clientId),
        scope,
      }).save(),
  });
}
