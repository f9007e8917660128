import { createHash } from "node:crypto";
import { gzipSync } from "node:zlib";
import { Header } from "tar";
import { Agent, request } from "undici";
import { expect, onTestFinished, test } from "vitest";
import { findCdnLinks } from "./cdn-links.ts";
import { readCdnUrl } from "./cdn-urls.ts";
import { startGateway, startUpstream } from "./test-support.ts";

function tarballOf(files) {
  const blocks = Object.entries(files).flatMap(([path, text]) => {
    const header = new Header({ path: `package/${path}`, size: text.length, type: "File", mode: 0o644 });
    header.encode();
    return [header.block, Buffer.from(text.padEnd(Math.ceil(text.length / 512) * 512, "\0"))];
  });
  return gzipSync(Buffer.concat([...blocks, Buffer.alloc(1024)]));
}

const widget = (version) => ({
  "package.json": JSON.stringify({ main: "./index", unpkg: "dist/widget.js" }),
  "index.js": "main",
  "dist/widget.js": `widget ${version}`,
  "dist/widget.css": "a {}",
});

/** A gateway that is stocked for `source`, from a registry whose only package is "widget". */
async function stockedFor(source, { tarballs = undefined, pack = tarballOf } = {}) {
  const registry = await startUpstream(({ url }, response) => {
    const dist = (version) => [version, { dist: { tarball: `${tarballs ?? registry.origin}/${version}.tgz` } }];
    const versions = Object.fromEntries(["1.0.0", "1.2.0", "2.0.0", "3.0.0-beta.1"].map(dist));
    if (url === "/widget") response.end(JSON.stringify({ "dist-tags": { latest: "2.0.0" }, versions }));
    else if (url.endsWith(".tgz")) response.end(pack(widget(url.slice(1, -4))));
    else response.writeHead(404).end();
  });
  const { client, send } = await startGateway();
  const grant = { registries: [{ kind: "npm", url: registry.origin }], adminHosts: [], configHosts: [] };
  await client.stockCdn({ links: findCdnLinks([source]), grant });

  // Whatever the URL says, the connection is the browser's tunnel to the gateway.
  const dispatcher = new Agent({
    connect: (_, done) => void client.tunnel().then((socket) => done(null, socket.resume())),
  });
  onTestFinished(() => dispatcher.destroy());
  async function browse(address) {
    const options = { dispatcher, headers: { origin: "http://localhost:3000" } };
    const { statusCode, headers, body } = await request(`http://${address}`, options);
    return { status: statusCode, headers, text: await body.text() };
  }
  return { registry, client, send, browse };
}

const script = (address, more = "") => `<script src="https://${address}" ${more}></script>`;

test.each([
  ["unpkg.com/widget@1.0.0/dist/widget.js", "widget 1.0.0"],
  ["unpkg.com/widget@^1.0/dist/widget.js", "widget 1.2.0"],
  ["cdn.jsdelivr.net/npm/widget/dist/widget.js", "widget 2.0.0"],
  ["cdn.jsdelivr.net/npm/widget@1/dist/widget.min.js", "widget 1.2.0"],
  ["cdn.jsdelivr.net/npm/widget@1", "main"],
  ["cdnjs.cloudflare.com/ajax/libs/widget/1.0.0/widget.js", "widget 1.0.0"],
])("%s is answered with %s", async (address, text) => {
  const { browse } = await stockedFor(script(address));
  expect(await browse(address)).toMatchObject({
    status: 200,
    text,
    headers: {
      "content-type": expect.stringContaining("text/javascript"),
      "access-control-allow-origin": "http://localhost:3000",
    },
  });
});

test("unpkg's default file is a redirect, and the package's other files are there too", async () => {
  const { browse, client } = await stockedFor(script("unpkg.com/widget@1"));
  expect((await browse("unpkg.com/widget@1")).headers.location).toBe("/widget@1.2.0/dist/widget.js");
  expect((await browse("unpkg.com/widget@1.2.0/dist/widget.css")).headers["content-type"]).toContain("text/css");
  expect((await browse("unpkg.com/widget@1.2.0/dist/gone.js")).status).toBe(404);
  expect(await client.readCalls()).toMatchObject([
    { outcome: "downloaded", request: "GET /widget" },
    { outcome: "downloaded", request: "GET /1.2.0.tgz" },
    ...[302, 200, 404].map((status) => ({ outcome: "mirrored", status, detail: "from the npm package widget@1.2.0" })),
  ]);
});

test("no request makes it fetch, and a server's gets no file", async () => {
  const address = "unpkg.com/widget@1.0.0/index.js";
  const { browse, send, registry } = await stockedFor(script(address));
  const fetched = registry.requests.length;
  expect((await browse("unpkg.com/widget@2.0.0/index.js")).status).toBe(502);
  expect((await browse("unpkg.com/a-secret/index.js")).status).toBe(502);
  expect((await send(`http://${address}`)).status).toBe(502);
  expect(registry.requests).toHaveLength(fetched);
});

test("a stand-in that would fail the page's integrity check is refused", async () => {
  const hashOf = (text) => `integrity="sha384-${createHash("sha384").update(text).digest("base64")}"`;
  const [full, minified] = ["js", "min.js"].map((end) => `cdnjs.cloudflare.com/ajax/libs/widget/1.0.0/widget.${end}`);
  const { browse } = await stockedFor(script(full, hashOf("widget 1.0.0")) + script(minified, hashOf("minified")));
  expect((await browse(full)).status).toBe(200);
  expect((await browse(minified)).status).toBe(502);
});

test("a tarball on a host that is not allowed is not fetched", async () => {
  const other = await startUpstream((_request, response) => response.end());
  const { browse, client } = await stockedFor(script("unpkg.com/widget"), { tarballs: other.origin });
  expect((await browse("unpkg.com/widget")).status).toBe(502);
  expect(other.requests).toEqual([]);
  expect(await client.readCalls()).toContainEqual(expect.objectContaining({ outcome: "download-refused" }));
});

test.each([
  ["cut short", (tarball) => tarball.subarray(0, 50)],
  ["packed twice", gzipSync],
])("a tarball that is %s is a refusal, and no 404", async (_, spoil) => {
  const address = "unpkg.com/widget@1.0.0/index.js";
  const { browse } = await stockedFor(script(address), { pack: (files) => spoil(tarballOf(files)) });
  expect((await browse(address)).status).toBe(502);
});

test("only so many packages are asked for", async () => {
  const { registry } = await stockedFor(Array.from({ length: 60 }, (_, n) => script(`unpkg.com/p${n}`)).join("\n"));
  expect(registry.requests).toHaveLength(40);
});

test.each([
  ["code.jquery.com/jquery-3.7.1.slim.min.js", "jquery@3.7.1", "dist/jquery.slim.min.js"],
  ["code.jquery.com/ui/1.13.2/themes/base/jquery-ui.css", "jquery-ui-dist@1.13.2", "jquery-ui.css"],
  ["maxcdn.bootstrapcdn.com/bootstrap/3.3.7/js/bootstrap.min.js", "bootstrap@3.3.7", "dist/js/bootstrap.min.js"],
  ["cdnjs.cloudflare.com/ajax/libs/font-awesome/4.7.0/css/a.css", "font-awesome@4.7.0", "css/a.css"],
  ["cdnjs.cloudflare.com/ajax/libs/font-awesome/6.0.0/css/a.css", "@fortawesome/fontawesome-free@6.0.0", "css/a.css"],
  ["unpkg.com/@scope/name@next/a.js", "@scope/name@next", "a.js"],
])("%s is in %s", (address, source, path) => {
  const { name, wanted, paths } = readCdnUrl(new URL(`https://${address}`));
  expect([`${name}@${wanted}`, paths]).toEqual([source, expect.arrayContaining([path])]);
});

test("links that name no file of a package are passed over", () => {
  const addresses = ["unpkg.com/a@${version}/a.js", "unpkg.com/a?module", "unpkg.com/%2e%2e%2fa", "unpkg.com/%zz"];
  const others = ["cdn.jsdelivr.net/gh/user/repo/a.js", "cdn.jsdelivr.net/npm/a/+esm", "unpkg.com.example.com/a"];
  expect(findCdnLinks([...addresses, ...others].map((address) => script(address)))).toEqual([]);
});
