import { expect, test } from "vitest";
import { startGateway, startUpstream } from "./test-support.ts";

const grant = (parts) => ({ registries: [], adminHosts: [], configHosts: [], ...parts });
const serveFile = (_request, response) => response.writeHead(200, { "set-cookie": "id=1", etag: '"1"' }).end("file");
const redirectTo = (location) => (_request, response) => response.writeHead(302, { location }).end();

test("passes on GET and HEAD only, and only until the build ends", async () => {
  const [{ client, send }, upstream] = await Promise.all([startGateway(), startUpstream(serveFile)]);
  expect((await send(upstream.origin)).status).toBe(502);
  await client.openDownloads(grant({ adminHosts: [upstream.host] }));
  expect(await send(upstream.origin)).toMatchObject({ status: 200, text: "file" });
  expect(await send(upstream.origin, { method: "HEAD" })).toMatchObject({ status: 200, text: "" });
  expect((await send(upstream.origin, { method: "POST", body: "data" })).status).toBe(403);
  await client.shutDownloads();
  expect((await send(upstream.origin)).status).toBe(502);

  expect(upstream.requests.map(({ method }) => method)).toEqual(["GET", "HEAD"]);
  const outcomes = (await client.readCalls()).map(({ outcome }) => outcome);
  expect(outcomes).toEqual(["unmocked", "downloaded", "downloaded", "download-refused", "unmocked"]);
});

test("passes no credential in either direction", async () => {
  const [{ client, send }, upstream] = await Promise.all([startGateway(), startUpstream(serveFile)]);
  await client.openDownloads(grant({ adminHosts: [upstream.host] }));
  const headers = { authorization: "Bearer private", cookie: "private", "x-api-key": "private", range: "bytes=0-" };
  const reply = await send(upstream.origin, { method: "GET", headers, body: "private" });
  expect(upstream.requests[0].headers).toEqual({ host: upstream.host, connection: "keep-alive", range: "bytes=0-" });
  expect(reply.headers.etag).toBe('"1"');
  expect(reply.headers).not.toHaveProperty("set-cookie");
});

test("breaks off at the byte cap, and refuses from then on", async () => {
  const upstream = await startUpstream((_request, response) => response.end(Buffer.alloc(600)));
  const { client, send } = await startGateway({ maxBytes: 1000 });
  await client.openDownloads(grant({ adminHosts: [upstream.host] }));
  expect((await send(upstream.origin)).text).toHaveLength(600);
  await expect(send(upstream.origin)).rejects.toThrow();
  expect(await send(upstream.origin)).toMatchObject({ status: 403, text: expect.stringContaining("limit of 1000") });
  expect(upstream.requests).toHaveLength(2);
});

test("a download that breaks off halfway fails for the client, and is recorded as failed", async () => {
  const upstream = await startUpstream((_request, response) => response.write("half", () => response.destroy()));
  const { client, send } = await startGateway();
  await client.openDownloads(grant({ adminHosts: [upstream.host] }));
  await expect(send(upstream.origin)).rejects.toThrow();
  expect((await client.readCalls()).at(-1)).toMatchObject({ outcome: "download-failed", status: 200 });
});

test("refuses a host that is not listed, even another port of one that is", async () => {
  const [listed, other] = await Promise.all([startUpstream(serveFile), startUpstream(serveFile)]);
  const { client, send } = await startGateway();
  await client.openDownloads(grant({ adminHosts: [listed.host] }));
  expect(await send(other.origin)).toMatchObject({ status: 403, text: expect.stringContaining("not allowed") });
  expect(other.requests).toEqual([]);
});

test.for(["127.0.0.1", "localhost"])("refuses %s as private when only the config lists it", async (name) => {
  const [{ client, send }, upstream] = await Promise.all([startGateway(), startUpstream(serveFile)]);
  await client.openDownloads(grant({ configHosts: [`${name}:${upstream.port}`] }));
  const reply = await send(`http://${name}:${upstream.port}/`);
  expect(reply).toMatchObject({ status: 403, text: expect.stringContaining("private address") });
  expect(upstream.requests).toEqual([]);
});

test("leaves a redirect to the client, and checks it like a first request", async () => {
  const target = await startUpstream(serveFile);
  const [{ client, send }, listed] = await Promise.all([startGateway(), startUpstream(redirectTo(target.origin))]);
  await client.openDownloads(grant({ adminHosts: [listed.host] }));
  expect(await send(listed.origin)).toMatchObject({ status: 302, headers: { location: target.origin } });
  expect((await send(target.origin)).status).toBe(403);
  expect(target.requests).toEqual([]);
});

test("allows the one URL that a registry redirects to", async () => {
  const storage = await startUpstream(serveFile);
  const registry = await startUpstream(redirectTo(`${storage.origin}/a.zip#sha256=00`));
  const { client, send } = await startGateway();
  await client.openDownloads(grant({ registries: [{ kind: "go", url: registry.origin }] }));
  await send(`${registry.origin}/a`);
  expect((await send(`${storage.origin}/a.zip`)).text).toBe("file");
  expect((await send(`${storage.origin}/b.zip`)).status).toBe(403);
});

test("allows the host that a registry keeps its files on", async () => {
  const files = await startUpstream(serveFile);
  const listing = JSON.stringify({ dist: { tarball: `${files.origin}/ms.tgz` } });
  const registry = await startUpstream((_request, response) => response.end(listing));
  const { client, send } = await startGateway();
  await client.openDownloads(grant({ registries: [{ kind: "npm", url: registry.origin }] }));
  expect((await send(`${files.origin}/other.tgz`)).text).toBe("file");
});

test("tells a host that fails from one that is refused", async () => {
  const [{ client, send }, upstream] = await Promise.all([startGateway(), startUpstream(({ socket }) => socket.end())]);
  await client.openDownloads(grant({ adminHosts: [upstream.host] }));
  expect((await send(upstream.origin)).status).toBe(502);
  expect(await client.readCalls()).toMatchObject([{ outcome: "download-failed" }]);
});
