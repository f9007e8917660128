import { once } from "node:events";
import { createServer } from "node:http";
import { createAdaptorServer } from "@hono/node-server";
import { request } from "undici";
import { expect, onTestFinished, test, vi } from "vitest";
import { listen } from "../../lib/sockets.ts";
import { someRunApi } from "./test-support.ts";

const token = "a-token-for-packages";

async function setUp() {
  let calls = 0;
  const server = createServer(({ headers, url }, response) => {
    if (url?.includes("missing")) response.statusCode = 404;
    if (url?.includes("stored")) response.writeHead(302, { location: "/storage" });
    response.end(`${++calls} ${headers.authorization ?? "anonymous"}`);
  });
  const { port, close } = await listen(server, { host: "127.0.0.1", port: 0 });
  onTestFinished(close);
  const origin = `http://127.0.0.1:${port}`;
  const packages = [{ url: `${origin}/private`, secret: "login", repositories: ["**/acme/*"] }];
  const settings = {
    policy: { downloadHosts: [`127.0.0.1:${port}`] },
    registries: { images: [], packages, pullHost: "" },
  };
  const api = await someRunApi(settings, { ownCommits: true }, { token });
  const get = async (path: string, { gateway } = api as Pick<typeof api, "gateway">) =>
    (await gateway("GET", `/v1/download?${new URLSearchParams({ url: origin + path })}`)).text();
  return { api, get };
}

test("a registry's login goes only below its URL, and never for a fork or another repository", async () => {
  const { api, get } = await setUp();
  const tarball = "/private/@acme/ui/-/ui-1.0.0.tgz";
  expect(await get(tarball)).toBe(`1 Bearer ${token}`);
  expect(await get("/private/@acme%2fauth")).toContain(token);
  expect(await get("/private/stored")).toBe("4 anonymous");
  expect(api.redactor.redact(token)).not.toBe(token);
  for (const path of [
    "/private-too/a",
    "/private/../a",
    "/private/..%2fa",
    "/private/auth/acme",
    "/private/-/npm/v1/tokens",
  ])
    expect(await get(path)).toContain("anonymous");
  expect(await get(tarball, await api.openRun("other", { repository: "https://git.example/other/store" }))).toContain(
    "anonymous",
  );
  expect(await get(tarball, await api.openRun("fork", { ownCommits: false }))).toContain("anonymous");
});

test.for([
  ["/ms/-/ms-2.1.3.tgz", 1],
  ["/packages/ab/flask-3.1.0-py3-none-any.whl", 1],
  ["/golang.org/x/text/@v/v0.3.0.zip", 1],
  ["/ms", 2],
  ["/golang.org/x/text/@v/list", 2],
  ["/tool-latest.tgz", 2],
  ["/missing/-/missing-1.0.0.tgz", 2],
] as const)("two runs that download %s cause %i calls", async ([path, calls]) => {
  const { api, get } = await setUp();
  await get(path);
  expect(await get(path, await api.openRun("second"))).toBe(`${calls} anonymous`);
});

test("a download that breaks off fails for its client, and leaves a line in the log and nothing on the console", async () => {
  const serve = async (server: Parameters<typeof listen>[0]) => {
    const { port, close } = await listen(server, { host: "127.0.0.1", port: 0 });
    onTestFinished(close);
    return `127.0.0.1:${port}`;
  };
  const upstream = createServer((_, response) => response.write("the start"));
  const asked = once(upstream, "request");
  const host = await serve(upstream);
  const api = await someRunApi({ policy: { downloadHosts: [host] } });
  const token = await api.signer.runApiToken({ ...api.id, role: "gateway", run: "team/store" });
  const printed = vi.spyOn(console, "error");
  onTestFinished(() => printed.mockRestore());

  const relay = await serve(createAdaptorServer({ fetch: api.app.fetch }));
  const { body } = await request(`http://${relay}/v1/download?url=http://${host}/file`, {
    headers: { authorization: `Bearer ${token}` },
  });
  const [, response] = await asked;
  response.destroy();

  await expect(body.text()).rejects.toThrow();
  expect(api.logged).toMatchObject([{ msg: "A reply broke off", run: "team/store", route: "/v1/download" }]);
  expect(printed).not.toHaveBeenCalled();
});

test("a kept build serves only its repository, and not a fork", async () => {
  const { api } = await setUp();
  const path = `/v1/cache/${"c".repeat(64)}`;
  await api.runner("PUT", path, "built");
  const seenBy = async (grant: object) => (await (await api.openRun("second", grant)).runner("GET", path)).status;
  expect([
    await seenBy({}),
    await seenBy({ ownCommits: false }),
    await seenBy({ repository: "https://git.example/acme/blog" }),
  ]).toEqual([200, 404, 404]);
});
