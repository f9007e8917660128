import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { listen } from "../../lib/sockets.ts";
import { contentDigest } from "../../operator/registry/describe.ts";
import { imageForPod } from "../../operator/registry/pod-image.ts";
import { createPullRelay } from "../../operator/server/pull-relay.ts";
import { someRunApi } from "../../operator/server/test-support.ts";
import { someSettings, someSideRequest } from "../../operator/test-support.ts";
import { registryLogin, startImageRegistry } from "../support/image-registry.ts";

const host = "images.example";

async function setUp(tokenUrl = "") {
  const registry = await startImageRegistry({ tokenUrl });
  onTestFinished(registry.close);
  const digest = await registry.push("acme/shop:1", { "a.txt": "a" }, { Cmd: ["serve"] });
  const settings = {
    registries: { images: [{ host, url: registry.url, secret: "login" }], packages: [], pullHost: "localhost:30500" },
    builds: { ...someSettings().builds, repository: `${host}/builds` },
  };
  const api = await someRunApi(settings, { ownCommits: true, allowsRoot: true }, registryLogin);
  const describe = async (reference, { runner } = api) =>
    (await runner("GET", `/v1/images?${new URLSearchParams({ reference })}`)).json();
  return { registry, api, digest, describe };
}

test("an image is pinned for this platform, and each way of not having one has its reason", async () => {
  const { registry, api, digest, describe } = await setUp();
  expect(await describe(`${host}/acme/shop:1`)).toMatchObject({
    reference: `${host}/acme/shop@${digest}`,
    config: { config: { Cmd: ["serve"] } },
  });
  await registry.push("acme/shop:mainframe", { "a.txt": "a" }, {}, "s390x");
  expect(await describe(`${host}/acme/shop:mainframe`)).toMatchObject({
    reason: "ImageNotFound",
    message: expect.stringContaining("is not made for linux/"),
  });
  expect(await describe(`${host}/acme/shop:2`)).toMatchObject({ reason: "ImageNeverCame" });
  expect(await describe(`${host}/acme/shop:1`, await api.openRun("fork", { ownCommits: false }))).toMatchObject({
    reason: "ImageNeverCame",
  });
  expect(await describe(`${registry.address}/acme/shop:1`)).toMatchObject({
    reason: "ImageNotAllowed",
    message: expect.stringContaining("private address"),
  });
  expect(await describe(`${host}/acme/../builds`)).toMatchObject({ reason: "ImageNotAllowed" });
});

test("a mirrored image keeps its own name, and nodes get it through the operator with the mirror's login", async () => {
  const { registry, api: plain, describe } = await setUp();
  const digest = await registry.push("mirror/public.example/tool:1", { "a.txt": "a" });
  const mirrors = { images: `${host}/mirror`, packages: "", npm: "", pypi: "", go: "" };
  const api = await someRunApi({ ...plain.settings, mirrors }, { ownCommits: true }, registryLogin);
  const { reference } = await describe("public.example/tool:1", api);
  expect(reference).toBe(`public.example/tool@${digest}`);
  const [, path] = /^localhost:30500\/(.*)@/.exec(imageForPod(api, api.id, await api.files.images.read(), reference));
  expect(contentDigest(await (await createPullRelay(api).request(`/v2/${path}/manifests/${digest}`)).text())).toBe(
    digest,
  );
});

test("a registry that wants a token gets one for just the repository", async () => {
  const asked = [];
  const tokens = createServer(({ url, headers }, response) => {
    asked.push([decodeURIComponent(url), atob(headers.authorization.slice(6))]);
    response.end('{"token": "granted"}');
  });
  const { port, close } = await listen(tokens, { host: "127.0.0.1", port: 0 });
  onTestFinished(close);
  const { describe, digest } = await setUp(`http://127.0.0.1:${port}/token`);
  expect((await describe(`${host}/acme/shop:1`)).reference).toContain(digest);
  expect(asked).toEqual([["/token?service=images&scope=repository:acme/shop:pull", `ci:${registryLogin.password}`]]);
});

test("a node can pull what an open attempt has pinned, and nothing else", async () => {
  const { registry, api, digest, describe } = await setUp();
  const { reference } = await describe(`${host}/acme/shop:1`);
  const [, path] = /^localhost:30500(.*)@/.exec(imageForPod(api, api.id, await api.files.images.read(), reference));
  const pull = async (version, at = path) =>
    (await createPullRelay(api).request(`/v2${at}/manifests/${version}`)).text();
  expect(contentDigest(await pull(digest))).toBe(digest);
  expect(await pull(await registry.push("acme/shop:2", { "b.txt": "b" }))).toContain("404");
  expect(await pull(digest, path.replace(/\/1\/./, "/1/x"))).toContain("404");
  await api.files.grant.remove();
  expect(await pull(digest)).toContain("404");
});

test("a built image is made of the run's own blobs, and no other run can name it", async () => {
  const { api, describe } = await setUp();
  const base = await describe(`${host}/acme/shop:1`);
  const layers = JSON.parse(base.manifest).layers.map((layer) => ({ ...layer, from: base.reference }));
  const facts = JSON.stringify({ ...base.config, config: { Cmd: ["built"] } });
  const config = {
    mediaType: "application/vnd.oci.image.config.v1+json",
    digest: contentDigest(facts),
    size: facts.length,
  };
  const putConfig = async ({ runner }, content) =>
    (await runner("PUT", `/v1/built/${config.digest}?size=${config.size}`, content)).status;
  const cacheKey = "c".repeat(64);
  expect(await putConfig(api, facts)).toBe(204);
  const { reference } = await (await api.runner("POST", "/v1/built", { config, layers, cacheKey })).json();
  expect((await describe(reference)).config.config.Cmd).toEqual(["built"]);

  const other = await api.openRun("other");
  expect(await describe(reference, other)).toMatchObject({ reason: "ImageNotAllowed" });
  expect((await other.runner("PUT", "/v1/sides/head", someSideRequest({ image: reference }))).status).toBe(403);
  expect(await putConfig(other, "x".repeat(config.size))).toBe(502);
  expect((await other.runner("POST", "/v1/built", { config, layers: [] })).status).toBe(400);
  expect(await (await other.runner("GET", `/v1/built?cacheKey=${cacheKey}`)).json()).toEqual({ reference });

  for (const grant of [{ ownCommits: false }, { allowsRoot: false }]) {
    const refused = await api.openRun("refused", grant);
    expect([
      await putConfig(refused, facts),
      (await refused.runner("PUT", "/v1/sides/build-head", someSideRequest())).status,
    ]).toEqual([403, 403]);
  }
});
