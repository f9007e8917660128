import { readFile } from "node:fs/promises";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { formatImage, parseImage } from "../../lib/image-reference.ts";
import { stockImages } from "../../runner/project/detect/toolchain.ts";
import { presets } from "../../runner/project/presets/presets.ts";
import { refuseImage } from "../policy.ts";
import { imageForPod } from "../registry/pod-image.ts";
import { someRunApi, someUpstream } from "../server/test-support.ts";
import { someSettings } from "../test-support.ts";
import { mirroredName, relayedImageHosts } from "./image-mirror.ts";
import { packageMirrors } from "./package-mirrors.ts";

const none = { images: "", packages: "", npm: "", pypi: "", go: "" };
const mirror = "registry.acme.example/mirror";
const digest = `sha256:${"a".repeat(64)}`;

describe("the image mirror", () => {
  const withMirror = (hosts = ["listed.example"], repository = "shared.example/acme/builds") => ({
    mirrors: { ...none, images: mirror },
    registries: { images: hosts.map((host) => ({ host })), packages: [], pullHost: "localhost:30500" },
    builds: { ...someSettings().builds, repository },
  });

  test.for([
    ["node:24", `${mirror}/docker.io/library/node:24`],
    ["index.docker.io/acme/shop", `${mirror}/docker.io/acme/shop:latest`],
    [`other.example:5000/shop:1@${digest}`, `${mirror}/other.example__5000/shop@${digest}`],
    ["shared.example/acme/shop:1", `${mirror}/shared.example/acme/shop:1`],
    ["Other.Example/shop:1", `${mirror}/Other.Example/shop:1`],
    ["shared.example/acme/builds:1", "shared.example/acme/builds:1"],
    ["listed.example/shop:1", "listed.example/shop:1"],
    ["registry.acme.example/shop:1", "registry.acme.example/shop:1"],
  ])("a node pulls %s as %s", ([written = "", pulled]) => {
    expect(mirroredName(withMirror(), written)).toBe(pulled);
    expect(mirroredName(someSettings(), written)).toBe(written);
  });

  test("policy.images judges the name that the branch wrote", () => {
    const settings = someSettings({ ...withMirror(), policy: { images: ["redis:*", `${mirror}/**/mongo:*`] } });
    expect(refuseImage("redis:7", settings)).toBeUndefined();
    expect(refuseImage("mongo:7", settings)?.message).toContain("the image mongo:7");
  });

  test("is no way to the images that other runs have built", () => {
    const settings = someSettings(withMirror([], `${mirror}/own.example/builds`));
    expect(refuseImage("own.example/builds:1", settings)?.message).toContain("another run has built");
  });

  test("once its host is listed, nodes pull what is pinned through the operator", async () => {
    const api = await someRunApi(withMirror(["registry.acme.example"]));
    const reference = `docker.io/library/node@${digest}`;
    expect(relayedImageHosts(withMirror())).toEqual(["listed.example"]);
    expect(relayedImageHosts(api.settings)).toEqual(["*"]);
    expect(imageForPod(api, api.id, { [reference]: [digest] }, reference)).toMatch(/^localhost:30500\//);
    expect(imageForPod(api, api.id, {}, reference)).toBe(`${mirror}/${reference}`);
  });

  test("the docs list each image that Trialrun can name by itself", async () => {
    const read = (path: string) => readFile(new URL(`../../${path}`, import.meta.url), "utf8");
    const { image, sandbox, builds } = parse(await read("charts/trialrun/values.yaml"));
    const ofPresets = Object.values(presets).map(({ image }) => image);
    const named = [image.reference, sandbox.toolchainImage, builds.image, ...stockImages, ...ofPresets];
    const [, list = ""] = /```text images\n([^`]*)```/.exec(await read("docs/air-gap.md")) ?? [];
    expect(new Set(list.trim().split("\n"))).toEqual(new Set(named.map((name) => formatImage(parseImage(name)))));
  });
});

describe("package mirrors", () => {
  test("one URL gives each ecosystem its usual path, and an ecosystem's own URL wins", () => {
    expect(packageMirrors({ mirrors: none })).toBeUndefined();
    expect(
      packageMirrors({ mirrors: { ...none, packages: "https://a.example/all", go: "https://b.example" } }),
    ).toEqual({
      npm: "https://a.example/all/npm/",
      pypi: "https://a.example/all/pypi/simple/",
      go: "https://b.example/",
    });
  });

  test("a mirror may have a private address, and its login serves no fork", async () => {
    const { url, calls } = await someUpstream(() => ({ body: "package" }));
    const api = await someRunApi(
      {
        mirrors: { ...none, packages: url },
        registries: { images: [], packages: [{ url: `${url}/npm/`, secret: "login" }], pullHost: "" },
      },
      { ownCommits: true },
      { token: "a-token-for-packages" },
    );
    for (const { gateway } of [api, await api.openRun("fork", { ownCommits: false })])
      expect((await gateway("GET", `/v1/download?url=${url}/npm/ms`)).status).toBe(200);
    expect(calls.map(({ headers }) => headers.authorization)).toEqual(["Bearer a-token-for-packages", undefined]);
  });
});
