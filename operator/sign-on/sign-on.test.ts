import { Readable } from "node:stream";
import { generateKeyPair } from "jose";
import { afterEach, describe, expect, test, vi } from "vitest";
import { WebSocket } from "ws";
import { memoryUrl } from "../server/links.ts";
import { clientSecret, manyGroups } from "./test-support/provider.ts";
import { someSignOn } from "./test-support/settings.ts";
import { publicUrl, someSite } from "./test-support/site.ts";
import { maySee, viewerFrom } from "./viewer.ts";

const minute = 60_000;
const vault = { repository: "https://git.example/vault/ledger" };
const skip = (ms: number) => vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + ms });
afterEach(() => void vi.useRealTimers());

async function setUp(...options: Parameters<typeof someSite>) {
  const site = await someSite(...options);
  const run = await site.addRun();
  const statusWith = async (headers: Record<string, string>, url = run.evidence("report.json")) =>
    (await site.send(url, { headers })).status;
  return { site, run, statusWith, shopper: site.person("shopper") };
}

describe("evidence", () => {
  test("a link no longer opens by itself, and leads through the provider back to its page", async () => {
    const { site, run, shopper } = await setUp();
    for (const method of ["GET", "HEAD"]) {
      expect(await site.send(run.evidence(), { method })).toMatchObject({
        status: 401,
        headers: { "www-authenticate": 'Bearer realm="trialrun"' },
      });
    }
    expect(await shopper.visit(run.evidence())).toMatchObject({
      status: 200,
      url: run.evidence(),
      body: expect.stringContaining("The cart empties"),
      headers: {
        "cache-control": "private, no-store",
        "content-security-policy": expect.stringMatching(/^sandbox allow-same-origin allow-downloads; default-src/),
      },
    });
  });

  test("a session opens no run of another repository, and none by a link that is not signed", async () => {
    const { site, run, shopper } = await setUp();
    const other = await site.addRun(vault);
    for (const url of [other.evidence(), other.evidence("report.json"), other.page, `${other.page}/news`]) {
      const { status, body } = await shopper.visit(url);
      expect(status).toBe(403);
      expect(body).not.toMatch(/ledger|cart/);
    }
    expect((await shopper.visit(run.evidence().replace("/1/", "/2/"))).status).toBe(404);
    expect((await site.person("banker").visit(other.evidence())).status).toBe(200);
    expect((await site.person("visitor").visit(run.evidence())).status).toBe(403);
  });

  test("nothing opens until the runs are listed, or once the run is deleted", async () => {
    const { site, run, shopper } = await setUp();
    site.runs.isSynced = false;
    for (const url of [run.evidence(), run.page, `${publicUrl}/runs`])
      expect(await shopper.visit(url)).toMatchObject({ status: 503, headers: { "retry-after": "5" } });
    site.runs.isSynced = true;
    site.runs.delete("team/run-1");
    expect((await shopper.visit(run.evidence())).status).toBe(404);
  });

  test("accessUrl and memoryUrl need no sign-on, and a file is sandboxed by either way", async () => {
    const { site, run, shopper } = await setUp();
    await run.files.evidence.add("a/page.html", Readable.from([Buffer.from("<script>")]), 100);
    const headers = {
      "content-security-policy": "sandbox; default-src 'none'",
      "content-type": "text/plain; charset=utf-8",
      "cache-control": "private, no-store",
    };
    const replies = [site.send(`${run.accessUrl}/evidence/a/page.html`), shopper.visit(run.evidence("a/page.html"))];
    for (const reply of replies) expect(await reply).toMatchObject({ status: 200, body: "<script>", headers });
    const forged = run.evidence("evidence/report.json").replace("/evidence/", "/access/");
    const urls = [memoryUrl(site, "team", "https://git.example/acme/store") ?? "", `${publicUrl}/healthz`, forged];
    expect(await Promise.all(urls.map(async (url) => (await site.send(url)).status))).toEqual([200, 200, 404]);
  });
});

describe("a session", () => {
  test("is refused when forged, of another kind, of another operator or expired", async () => {
    const { site, run, shopper, statusWith } = await setUp();
    const { url } = await shopper.visit(run.evidence(), "/auth?");
    await shopper.visit(url);
    const cookie = await shopper.cookiesFor(publicUrl);
    const [, session = ""] = /__Host-trialrun-session=([^;]+)/.exec(cookie) ?? [];
    const parts = session.split(".");
    const altered = parts.with(3, [...(parts[3] ?? "")].reverse().join("")).join(".");
    for (const forged of [altered, "a.b.c.d.e", "%", new URL(url).searchParams.get("state")])
      expect(await statusWith({ cookie: `__Host-trialrun-session=${forged}` })).toBe(401);
    // A preview could set this one.
    expect(await statusWith({ cookie: `trialrun-session=${session}` })).toBe(401);
    expect(await (await setUp({ issuer: site.provider.issuer })).statusWith({ cookie })).toBe(401);
    skip(479 * minute);
    expect(await statusWith({ cookie })).toBe(200);
    skip(2 * minute);
    expect(await statusWith({ cookie })).toBe(401);
  });

  test("outlives a restart and the provider, but not the access that it was given", async () => {
    const { site, run, shopper, statusWith } = await setUp();
    await shopper.visit(run.evidence());
    const cookie = await shopper.cookiesFor(publicUrl);
    site.provider.isDown = true;
    await site.start();
    expect(await statusWith({ cookie })).toBe(200);
    const restartWith = (changes: object) => site.start({ signOn: { ...site.settings.signOn, ...changes } });
    await restartWith({ access: [{ groups: ["bank", "shop"], repositories: [vault.repository] }] });
    expect(await statusWith({ cookie })).toBe(403);
    // The third group would take the place of "shop".
    await restartWith({ access: [{ groups: ["bank", "staff"], repositories: ["**"] }] });
    expect(await statusWith({ cookie })).toBe(401);
  });

  test("is a small, locked cookie, even when 200 of a person's groups count", async () => {
    const access = [{ groups: manyGroups.slice(0, -1), repositories: ["https://git.example/none/*"] }];
    access.push({ groups: manyGroups.slice(-1), repositories: ["**"] });
    const { site, run } = await setUp({ access });
    const joiner = site.person("joiner");
    const { headers } = await joiner.step((await joiner.visit(run.evidence(), "/callback")).url);
    expect(headers["set-cookie"]).toEqual([
      expect.stringMatching(
        /^__Host-trialrun-session=\S{1,400}; Max-Age=28\d+; Path=\/; HttpOnly; Secure; SameSite=Lax$/,
      ),
    ]);
    expect((await joiner.step(run.evidence())).status).toBe(200);
  });

  test("is ended by our own form, and by no other site's", async () => {
    const { run, shopper } = await setUp();
    await shopper.visit(run.evidence());
    async function statusAfterPostFrom(origin: string) {
      await shopper.step(`${publicUrl}/sign-on/out`, { method: "POST", headers: { origin } });
      return (await shopper.step(run.evidence())).status;
    }
    for (const origin of ["null", new URL(run.preview).origin]) expect(await statusAfterPostFrom(origin)).toBe(200);
    expect(await statusAfterPostFrom(publicUrl)).toBe(303);
  });
});

describe("signing in", () => {
  test.for([true, false])("finds groups in the ID token (%s), or else in userinfo", async (groupsInIdToken) => {
    const { site, run, shopper } = await setUp({}, { groupsInIdToken });
    expect((await shopper.visit(run.evidence())).status).toBe(200);
    expect(site.provider.paths.includes("/me")).toBe(!groupsInIdToken);
  });

  test("cannot be finished in another browser, with another's code, twice or late", async () => {
    const { site, run, shopper } = await setUp();
    const banker = site.person("banker");
    const { url: own } = await shopper.visit(run.evidence(), "/callback");
    const { url: others } = await banker.visit(run.evidence(), "/callback");
    const mixed = new URL(own);
    mixed.searchParams.set("code", new URL(others).searchParams.get("code") ?? "");
    async function expectRefusal(who: typeof shopper, url: string) {
      const { status, headers } = await who.step(url);
      expect([status, headers["set-cookie"]]).toEqual([400, undefined]);
    }
    await expectRefusal(banker, own);
    await expectRefusal(site.person("visitor"), own);
    await expectRefusal(shopper, mixed.href);
    expect((await shopper.step(own)).status).toBe(303);
    await expectRefusal(shopper, own);
    skip(16 * minute);
    expect((await banker.step(others)).body).toContain("took too long");
  });

  test("can be begun in two tabs", async () => {
    const { run, shopper } = await setUp();
    const first = await shopper.visit(run.evidence(), "/callback");
    const second = await shopper.visit(run.page, "/callback");
    expect((await shopper.visit(first.url)).url).toBe(run.evidence());
    expect((await shopper.visit(second.url)).url).toBe(run.page);
  });

  test("never leads on to another host", async () => {
    const { shopper } = await setUp();
    for (const next of ["https://b.example/", "//b.example", "/\\b.example", "@b.example", ".b.example", "/\r\na: b"]) {
      const { url } = await shopper.visit(`${publicUrl}/sign-on/start?${new URLSearchParams({ next })}`);
      expect(url).toBe(`${publicUrl}/runs`);
    }
    const query = `host=b.example&browser=${"a".repeat(64)}`;
    expect((await shopper.step(`${publicUrl}/sign-on/preview?${query}`)).status).toBe(404);
  });

  test("says so when the provider refuses or is down, and works once it is back", async () => {
    const { site, run, shopper, statusWith } = await setUp();
    expect(site.provider.paths).toEqual([]);
    site.provider.isDown = true;
    expect(await shopper.visit(run.evidence())).toMatchObject({
      status: 503,
      body: expect.stringContaining("provider"),
    });
    expect(await statusWith({ authorization: `Bearer ${await site.provider.jwt("shopper")}` })).toBe(503);
    site.provider.isDown = false;
    expect((await shopper.visit(run.evidence())).status).toBe(200);
    expect((await site.person("unknown").visit(run.evidence())).status).toBe(400);
    expect(site.logged).toContainEqual(expect.objectContaining({ problem: expect.stringContaining("access_denied") }));
    expect(site.redactor.redact(clientSecret)).toBe("[redacted]");
  });
});

test("a bearer token opens what its groups may see, unless it is forged, expired or for another audience", async () => {
  const { site, statusWith } = await setUp();
  const { jwt, opaqueToken } = site.provider;
  const unsigned = (await jwt("shopper")).replace(/^[^.]+/, btoa('{"alg":"none"} ')).replace(/[^.]+$/, "");
  const cases = {
    good: [jwt("shopper"), 200],
    opaque: [opaqueToken("shopper"), 200],
    "other repository": [jwt("banker"), 403],
    "no groups": [jwt("shopper", { groups: undefined }), 403],
    "other audience": [jwt("shopper", { aud: "another" }), 401],
    "opaque, of another client": [opaqueToken("shopper", "another"), 401],
    "other issuer": [jwt("shopper", { iss: "https://id.example" }), 401],
    expired: [jwt("shopper", { exp: Date.now() / 1000 - 5 }), 401],
    endless: [jwt("shopper", { exp: undefined }), 401],
    "tied to a key": [jwt("shopper", { cnf: { jkt: "a" } }), 401],
    forged: [jwt("shopper", {}, (await generateKeyPair("RS256")).privateKey), 401],
    unsigned: [unsigned, 401],
    "made up": ["made-up", 401],
  };
  for (const [name, [token, status]] of Object.entries(cases))
    expect([name, await statusWith({ authorization: `Bearer ${await token}` })]).toEqual([name, status]);
  skip(11 * minute);
  expect(await statusWith({ authorization: `Bearer ${await cases.good[0]}` })).toBe(401);
});

test("groups go by exact name, from a list, a text or a nested claim", () => {
  const groupsOf = (claims: object, groupsClaim = "groups") =>
    viewerFrom({ sub: "1", ...claims }, someSignOn({ groupsClaim }), 0).groups;
  expect(groupsOf({ groups: ["Shop", "shop-2", "*", 7, "bank"] })).toEqual(["bank"]);
  expect(groupsOf({ groups: "shop" })).toEqual(["shop"]);
  expect(groupsOf({ realm: { roles: ["shop"] } }, "realm.roles")).toEqual(["shop"]);
  expect(groupsOf({ "https://a.example/groups": ["shop"] }, "https://a.example/groups")).toEqual(["shop"]);
  const viewer = viewerFrom(
    { sub: "1", groups: ["shop"], email: "a@b.example", email_verified: false },
    someSignOn(),
    0,
  );
  expect(viewer.name).toBe("1");
  const paths = ["acme/store.git", "ACME/store/", "acme/../vault/ledger", "acme-2/store"];
  expect(paths.map((path) => maySee(someSignOn(), viewer, `https://git.example/${path}`))).toEqual([
    true,
    true,
    false,
    false,
  ]);
});

describe("the audit log", () => {
  const told = ({ audit }: Awaited<ReturnType<typeof someSite>>) =>
    audit.entries.map(({ action, actor, run, details }) =>
      [action, actor.name ?? actor.via, details?.what, run].filter(Boolean).join(" "),
    );

  test("has sign-ins, views and refusals, with no repeat for five minutes", async () => {
    const { site, run, shopper } = await setUp();
    const other = await site.addRun(vault);
    for (const url of [run.evidence(), run.evidence("report.json"), other.evidence(), other.evidence("a.png")])
      await shopper.visit(url);
    for (const attempt of [2, 3, 4]) await site.send(run.evidence().replace("/1/", `/${attempt}/`));
    skip(6 * minute);
    await shopper.visit(run.evidence());
    expect(told(site)).toEqual([
      "signed-in shopper@acme.example",
      "viewed shopper@acme.example evidence team/run-1",
      "refused shopper@acme.example evidence team/run-2",
      "refused link evidence",
      "viewed shopper@acme.example evidence team/run-1",
    ]);
  });

  test("without sign-on, has what each link opened, and no link", async () => {
    const { site, run } = await setUp(false);
    await run.keep((_, response) => response.end());
    const memory = memoryUrl(site, "team", "https://git.example/acme/store") ?? "";
    for (const url of [run.evidence(), run.page, `${run.page}/news`, `${run.accessUrl}/log`, memory, run.preview])
      for (const _ of [1, 2]) expect((await site.person("visitor").visit(url)).status).toBe(200);
    const path = `${new URL(run.accessUrl).pathname}/tunnel?target=localhost:3000`;
    const tunnel = new WebSocket(`ws://127.0.0.1:${site.listening.people}${path}`);
    await new Promise((resolve, reject) => tunnel.on("open", resolve).on("error", reject));
    expect(told(site)).toEqual(
      ["evidence", "run", "log", "memory", "preview", "tunnel"].map(
        (what) => `viewed link ${what}${what === "memory" ? "" : " team/run-1"}`,
      ),
    );
    expect(JSON.stringify(site.audit.entries)).not.toMatch(/[a-f0-9]{32}/);
  });
});
