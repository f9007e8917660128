import type { IncomingHttpHeaders } from "node:http";
import { afterEach, expect, test, vi } from "vitest";
import { publicUrl, someSite } from "../sign-on/test-support/site.ts";

const skip = (seconds: number) => vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + seconds * 1000 });
afterEach(() => void vi.useRealTimers());

async function setUp() {
  const site = await someSite();
  const [run, sibling] = [await site.addRun(), await site.addRun()];
  const seen: { url?: string; headers: IncomingHttpHeaders }[] = [];
  for (const { keep } of [run, sibling]) {
    await keep(({ url, headers }, response) => {
      seen.push({ url, headers });
      const cookies = ["cart=1", "__Host-trialrun-pass=mine; Path=/; Secure"];
      response.writeHead(200, { "set-cookie": cookies, "cache-control": "public, max-age=600" }).end("the app");
    });
  }
  const statusWith = async (headers: Record<string, string>, url = run.preview, method = "GET") =>
    (await site.send(url, { headers, method })).status;
  return { site, run, sibling, seen, statusWith, shopper: site.person("shopper") };
}

test("a preview sends a browser to sign on and back, and the app can neither see nor set our cookies", async () => {
  const { site, run, seen, shopper } = await setUp();
  expect(new URL(run.preview).search).toBe("");
  const url = `${run.preview}cart?item=a%20b`;
  expect(await shopper.visit(url)).toMatchObject({
    url,
    body: "the app",
    headers: { "set-cookie": ["cart=1"], "cache-control": "private, no-cache" },
  });
  await shopper.step(run.preview);
  expect(seen.map(({ url, headers }) => [url, headers.cookie])).toEqual([
    ["/cart?item=a%20b", undefined],
    ["/", "cart=1"],
  ]);
  expect(await shopper.cookiesFor(run.preview)).not.toContain("session");
  expect(site.audit.entries.filter(({ action }) => action === "viewed")).toMatchObject([
    { actor: { name: "shopper@acme.example" }, run: "team/run-1", details: { what: "preview" } },
  ]);
});

test("an app's headers give no orders to a cache or an Ingress before the operator", async () => {
  const site = await someSite();
  const run = await site.addRun();
  const orders = {
    "cdn-cache-control": "max-age=600",
    "cloudflare-cdn-cache-control": "max-age=600",
    "surrogate-control": "max-age=600",
    "edge-control": "cache-maxage=600s",
    "x-accel-expires": "600",
    "x-accel-redirect": "/internal",
  };
  await run.keep((_, response) => response.writeHead(200, { ...orders, "x-accel-buffering": "no" }).end());
  const { headers } = await site.person("shopper").visit(run.preview);
  expect(Object.keys(orders).filter((name) => name in headers)).toEqual([]);
  expect(headers["x-accel-buffering"]).toBe("no");
});

test("a preview is not opened by its key, a bearer token, previews.public or a person of another repository", async () => {
  const { site, run, seen, statusWith } = await setUp();
  await site.start({ previews: { ...site.settings.previews, public: true } });
  const key = `trialrun-key=${site.signer.signature("preview", run.id)}`;
  expect(await statusWith({ cookie: key }, `${run.preview}?${key}`)).toBe(401);
  expect(await statusWith({ authorization: `Bearer ${await site.provider.jwt("shopper")}` })).toBe(401);
  expect(await statusWith({ connection: "upgrade", upgrade: "websocket" })).toBe(401);
  expect((await site.person("banker").visit(run.preview)).status).toBe(403);
  expect(seen).toEqual([]);
});

test("a ticket is good for one preview, one browser and one minute", async () => {
  const { site, run, sibling, seen, shopper, statusWith } = await setUp();
  const { url } = await shopper.visit(run.preview, "?ticket=");
  const cookie = await shopper.cookiesFor(run.preview);
  const banker = site.person("banker");
  await banker.step(run.preview);
  expect((await banker.step(url)).status).toBe(401);
  expect(await statusWith({}, url)).toBe(401);
  expect(await statusWith({ cookie }, url.replace(run.preview, sibling.preview))).toBe(401);
  expect(await statusWith({ cookie: `__Host-trialrun-pass=${new URL(url).searchParams.get("ticket")}` })).toBe(401);
  expect(await statusWith({ cookie }, url)).toBe(303);
  skip(61);
  expect(await statusWith({ cookie }, url)).toBe(401);
  expect(seen).toEqual([]);
});

test("one preview's cookie opens no other preview and no evidence, and lasts an hour", async () => {
  const { run, sibling, shopper, statusWith } = await setUp();
  await shopper.visit(run.preview);
  const cookie = await shopper.cookiesFor(run.preview);
  expect(await statusWith({ cookie })).toBe(200);
  for (const other of [sibling.preview, run.preview.replace("-1.", "-2.")])
    expect(await statusWith({ cookie }, other)).toBe(401);
  expect(await statusWith({ cookie: cookie.replace("-pass=", "-session=") }, run.evidence())).toBe(401);
  expect(await statusWith({ cookie: (await shopper.cookiesFor(publicUrl)).replace("-session=", "-pass=") })).toBe(401);
  skip(3601);
  expect(await statusWith({ cookie })).toBe(401);
  expect((await shopper.visit(run.preview)).body).toBe("the app");
});

test("a preview's cookie ends with its access, and serves another site only for a link", async () => {
  const { site, run, sibling, shopper, statusWith } = await setUp();
  await shopper.visit(run.preview);
  const cookie = await shopper.cookiesFor(run.preview);
  const from = (dest: string) => ({ cookie, "sec-fetch-site": "same-site", "sec-fetch-dest": dest });
  expect(await statusWith(from("document"))).toBe(200);
  expect(await statusWith(from("document"), run.preview, "POST")).toBe(403);
  for (const dest of ["empty", "iframe", "script"]) expect(await statusWith(from(dest))).toBe(403);
  expect(await statusWith({ cookie, origin: new URL(sibling.preview).origin })).toBe(403);
  const access = [{ groups: ["shop", "bank"], repositories: ["https://git.example/vault/*"] }];
  await site.start({ signOn: { ...site.settings.signOn, access } });
  expect(await statusWith({ cookie })).toBe(403);
});
