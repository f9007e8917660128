import { expect, onTestFinished, test, vi } from "vitest";
import { startUpstream } from "../runner/gateway/test-support.ts";
import { proxyLogin, startProxy } from "../test/support/proxy.ts";
import { DownloadRefused, Outbound } from "./outbound.ts";
import { basicLogin } from "./token.ts";

// So that nothing can leave this machine, names have made-up answers, and one address of loopback passes for public.
const publicAddress = vi.hoisted(() => "127.0.0.2");
vi.mock("./addresses.ts", async (real) => ({ ...(await real<object>()), isPublic: (one) => one === publicAddress }));
vi.mock("node:dns/promises", () => ({
  async lookup(name: string) {
    const answers = {
      "public.example": [publicAddress],
      "private.example": ["127.0.0.1"],
      "mixed.example": [publicAddress, "127.0.0.1"],
    };
    if (!answers[name]) throw Object.assign(new Error("Not found"), { code: "ENOTFOUND" });
    return answers[name].map((address) => ({ address, family: 4 }));
  },
}));

const known = ["public.example", "private.example", "mixed.example", "unknown.example", publicAddress];

async function setUp({ refusesPrivateAddresses = false, password = proxyLogin.password, sites = known } = {}) {
  const site = await startUpstream(({ headers }, response) => response.end(headers.host));
  const proxy = await startProxy(Object.fromEntries(sites.map((name) => [name, { port: site.port }])));
  const server = { origin: proxy.url, authorization: basicLogin(proxyLogin.username, password) };
  const outbound = new Outbound({ serverFor: () => server, refusesPrivateAddresses });
  onTestFinished(async () => void (await Promise.all([outbound.close(), proxy.close()])));
  const get = async (url: string, allowsPrivate = false) =>
    (await outbound.request(new URL(url), { method: "GET", headers: {}, allowsPrivate })).body.text();
  return { site, proxy, get };
}

test.for([true, false])(
  "no private address reaches the proxy, whether it refuses them (%s) or not",
  async (refuses) => {
    const { proxy, site, get } = await setUp({ refusesPrivateAddresses: refuses });
    for (const host of ["private.example", "mixed.example", site.host])
      await expect(get(`http://${host}/`)).rejects.toThrow("is a private address");
    expect(proxy.asked).toEqual([]);
  },
);

test("the proxy is asked for the address that was checked, and never for a name that a branch chose", async () => {
  const { proxy, get } = await setUp();
  expect(await get("http://public.example:81/")).toBe("public.example:81");
  const unchecked = await get("http://unknown.example/").catch((error) => error);
  expect(unchecked).toBeInstanceOf(DownloadRefused);
  expect(unchecked.message).toContain("proxy.refusesPrivateAddresses");
  expect(proxy.asked).toEqual([`CONNECT ${publicAddress}:81`]);
});

test("a proxy that refuses private addresses is given names, also those that only it can resolve", async () => {
  const { proxy, get } = await setUp({ refusesPrivateAddresses: true });
  for (const host of ["public.example", "unknown.example"]) expect(await get(`http://${host}/`)).toBe(host);
  expect(proxy.asked).toEqual(["GET http://public.example", "GET http://unknown.example"]);
});

test("a host that the administrator has listed goes by its name, and is not sent the proxy's login", async () => {
  const { proxy, site, get } = await setUp();
  expect(await get("http://private.example/", true)).toBe("private.example");
  await get("http://public.example/");
  expect(proxy.asked[0]).toBe("GET http://private.example");
  expect(site.requests.map(({ headers }) => headers["proxy-authorization"])).toEqual([undefined, undefined]);
});

test("a certificate of an unknown CA is refused through the tunnel", async () => {
  const { get } = await setUp();
  await expect(get("https://private.example/", true)).rejects.toThrow("unable to verify");
});

test("a refusal names the proxy, the host and the cure", async () => {
  const stranger = await setUp({ password: "wrong" });
  await expect(stranger.get("https://private.example/", true)).rejects.toThrow(
    /^The proxy 127.* answered 407 for private.example:443: it wants a login/,
  );
  await expect(stranger.get("http://private.example/", true)).rejects.toThrow("Proxy Authentication Required");
  const byNames = await setUp({ sites: ["public.example"] });
  await expect(byNames.get("https://public.example/")).rejects.toThrow(
    /answered 403 .* the address of public.example.*proxy.refusesPrivateAddresses/,
  );
});
