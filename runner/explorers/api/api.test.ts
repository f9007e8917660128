import { createRequire } from "node:module";
import { createTwoFilesPatch } from "diff";
import { describe, expect, onTestFinished, test } from "vitest";
import { sideServing } from "../../session/test-support.ts";
import { LockStepTour } from "../../tour/tour.ts";
import { Change } from "../change.ts";
import { Random } from "../random.ts";
import { probeApi } from "./api.ts";

/** Probes a script that defines `serve` and its edited copy, both in this process. Gives the titles of the leads. */
async function leadsAfter(base: string, ...edits: [from: string, to: string][]) {
  const head = edits.reduce((source, [from, to]) => {
    expect(source).toContain(from);
    return source.replace(from, () => to);
  }, base);
  const setupOf = async (source: string) => ({
    side: await sideServing(() => new Function("require", `${source}; return serve`)(createRequire(import.meta.url))),
    limits: { deadlineMs: 30_000 },
  });
  const tour = new LockStepTour({ head: await setupOf(head), base: await setupOf(base) }, () => {});
  onTestFinished(() => tour.close());
  tour.handTo("api", 240_000);
  const sourceOf = (text: string) => ({ texts: async () => new Map([["server.js", text]]) });
  const services = [{ name: "web", dir: ".", isMain: true, listens: true, env: {} }];
  await probeApi(tour, {
    sources: { head: sourceOf(head), base: sourceOf(base) },
    services: { head: services, base: services },
    users: {},
    change: new Change(createTwoFilesPatch("server.js", "server.js", base, head)),
    random: new Random("1"),
  });
  const titles = (leads) => leads.map(({ title }) => title);
  return { blamed: titles(tour.leads.ofHead.filter(({ intent }) => !intent)), shared: titles(tour.leads.shared) };
}

describe("uploads", () => {
  const drop = `const { buffer } = require("node:stream/consumers");
const kept = new Map();
async function serve(request, response) {
  const { pathname } = new URL(request.url, "http://localhost");
  if (request.method === "POST" && pathname === "/upload") {
    const form = await new Response(await buffer(request), { headers: request.headers }).formData().catch(() => {});
    const file = form?.get("attachment") ?? form?.get("file");
    if (!(file instanceof File) || !file.name) return response.writeHead(400).end("no file");
    const key = encodeURIComponent(file.name);
    kept.set(key, Buffer.from(await file.arrayBuffer()));
    return response.writeHead(201).end(JSON.stringify({ url: "/kept/" + key }));
  }
  const content = kept.get(pathname.slice(6));
  response.writeHead(content ? 200 : 404).end(content);
}`;
  const lost = "A file that POST /upload took no longer comes back whole";

  test.for([
    [
      "a name that throws",
      "encodeURIComponent(file.name)",
      "encodeURIComponent(decodeURIComponent(file.name))",
      "POST /upload answers 500",
    ],
    [
      "a form with no file that throws",
      "!(file instanceof File) || !file.name",
      "!file.name",
      "POST /upload answers 500",
    ],
    ["a link that is not encoded", '"/kept/" + key', '"/kept/" + file.name', lost],
    ["a large file that is cut", "arrayBuffer()))", "arrayBuffer()).subarray(0, 65536))", lost],
  ])("%s is blamed", async ([, from, to, title]) => {
    expect((await leadsAfter(drop, [from, to])).blamed).toEqual([title]);
  });

  test("new names for stored files, and a new limit, are not", async () => {
    const limit = "if (file.size > 1000) return response.writeHead(413).end();\n    const key = crypto.randomUUID()";
    expect((await leadsAfter(drop, ["const key = encodeURIComponent(file.name)", limit])).blamed).toEqual([]);
  });
});

describe("a route that fails on demand", () => {
  const route = String.raw`  const match = request.url.match(/^\/status\/(?<code>[^/]+)$/);
  if (match) {
    const code = Number(match[1]);
    return response.writeHead(Number.isInteger(code) && code >= 200 && code < 600 ? code : 400).end();
  }
`;
  const server = `function serve(request, response) {\n${route}  response.writeHead(404).end();\n}`;

  test("is blamed for a value that base refuses", async () => {
    expect(await leadsAfter(server, [" && code < 600", ""])).toEqual({
      blamed: ["GET /status/:id answers 500"],
      shared: [],
    });
  });

  test("is not blamed for a status that it now gives when asked", async () => {
    expect(await leadsAfter(server, ["code < 600", "code < 1000"])).toEqual({ blamed: [], shared: [] });
  });

  test("is left alone when it is new", async () => {
    const failing = route.replace("return response", "return null.response");
    expect((await leadsAfter(server.replace(route, ""), ["{\n", `{\n${failing}`])).blamed).toEqual([]);
  });
});

describe("a guarded server", () => {
  const server = `function serve(request, response) {
  const { pathname } = new URL(request.url, "http://localhost");
  const send = (status, json) => response.writeHead(status).end(JSON.stringify(json));
  if (pathname === "/home") return send(200, {});
  if (pathname === "/lookup") return send(result.status, { error: "unknown word" });
  if (!request.headers.authorization) return send(401, {});
  if (pathname === "/prices") return send(200, [1]);
  send(404, {});
}
const result = { status: 200 };
const refusal = { status: 400 };`;

  test("a redirect in a loop is blamed", async () => {
    const loop = "return response.writeHead(302, { location: pathname }).end()";
    expect((await leadsAfter(server, ["return send(200, {})", loop])).blamed).toEqual([
      "GET /home redirects in a loop",
    ]);
  });

  test("a guard that is lost is blamed", async () => {
    expect((await leadsAfter(server, ["!request.headers.authorization", "!request.headers"])).blamed).toContain(
      "GET /prices now serves a request with no login",
    );
  });

  test.for([
    ["a path that the guard lets through", "if (!request", 'if (!["/prices"].includes(pathname) && !request'],
    ["an error that gets its proper status", "result.status", "refusal.status"],
  ])("%s is not", async ([, from, to]) => {
    expect((await leadsAfter(server, [from, to])).blamed).toEqual([]);
  });
});
