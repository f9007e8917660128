import { expect, test } from "vitest";
import { grantFor, registries, startMirroredGateway } from "../../test/support/mirrored-gateway.ts";
import { wheelName } from "../../test/support/package-mirror.ts";
import { startUpstream } from "./test-support.ts";

test.for([
  ["https://npm.public.example/@acme%2fui?write=false", "/npm/@acme%2fui?write=false"],
  ["https://npm.public.example//other.example/a", "/npm//other.example/a"],
  ["https://yarn.public.example/@acme/ui/-/ui-1.0.0.tgz", "/npm/@acme/ui/-/ui-1.0.0.tgz"],
  ["https://sums.public.example/latest", "/go/sumdb/sums.public.example/latest"],
  [`https://files.public.example/packages/ab/cd/ef01/${wheelName}`, `/pypi/files/${wheelName}`],
] as const)("%s is fetched from the mirror's %s", async ([url, path]) => {
  const { send, mirror } = await startMirroredGateway();
  await send(url);
  expect(mirror.paths.at(-1)).toBe(path);
});

test.for([
  "https://other.example/tool.tgz",
  "https://npm.public.example.other.example/greeting",
  "https://files.public.example/packages/ab/greeting-2.0.0.tar.gz",
])("%s, which is no package of the mirror, is still refused", async (url) => {
  expect(await (await startMirroredGateway()).send(url)).toMatchObject({
    status: 403,
    text: expect.stringContaining("not allowed"),
  });
});

test("a registry that the administrator has listed is not mirrored, nor is an ecosystem without a mirror", async () => {
  const [listed, go] = await Promise.all([1, 2].map(() => startUpstream((_, response) => response.end("own"))));
  const { send, mirror } = await startMirroredGateway(({ adminHosts, mirrors }) => ({
    registries: [
      { kind: "npm", url: listed.origin },
      { kind: "go", url: go.origin },
    ],
    adminHosts: [...adminHosts, listed.host],
    configHosts: [],
    mirrors: { npm: mirrors?.npm },
  }));
  for (const { origin } of [listed, go]) expect((await send(`${origin}/ms/-/ms-1.0.0.tgz`)).text).toBe("own");
  expect(mirror.paths).toEqual([]);
});

test("a mirror's redirect leads the client to the mirror, and to its storage", async () => {
  const storage = await startUpstream((_, response) => response.end("stored"));
  const mirror = await startUpstream(({ url }, response) =>
    response.writeHead(302, { location: url === "/go/a" ? "../moved" : `${storage.origin}/b.zip` }).end(),
  );
  const { send } = await startMirroredGateway(() => grantFor(mirror.host));
  expect((await send("https://go.public.example/a")).headers.location).toBe(`${mirror.origin}/moved`);
  expect((await send(String((await send("https://go.public.example/b")).headers.location))).text).toBe("stored");
});

test.for([registries, []].map((some) => ({ some })))("a CDN's library comes from the mirror (%#)", async ({ some }) => {
  const { client, grant, mirror } = await startMirroredGateway((grant) => ({ ...grant, registries: some }));
  await client.stockCdn({ links: [{ url: "https://unpkg.com/greeting@1/index.js", hashes: [] }], grant });
  expect(mirror.paths).toEqual(["/npm/greeting", "/npm/greeting/-/greeting-1.0.0.tgz"]);
});

test("pip is sent to the mirror's page, whose links are relative to it", async () => {
  const { send, mirrorHost } = await startMirroredGateway();
  const { headers } = await send("https://python.public.example/simple/greeting/");
  expect(headers.location).toBe(`http://${mirrorHost}/pypi/simple/greeting/`);
});
