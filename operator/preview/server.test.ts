import { once } from "node:events";
import { createServer, get, type IncomingMessage } from "node:http";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { WebSocket, WebSocketServer } from "ws";
import { ports } from "../../crds/sandbox-pods.ts";
import { dial, listen, serveTunnels, splice } from "../../lib/sockets.ts";
import { digestOf } from "../../lib/token.ts";
import { someRunApi } from "../server/test-support.ts";
import { previewUrl } from "./address.ts";
import { createPreviewServer } from "./server.ts";

const host = "127.0.0.1";

async function setUp(isPublic = false) {
  const api = await someRunApi({ previews: { domain: "previews.example", scheme: "https", public: isPublic } });
  const app = createServer(({ headers, url, socket }, response) => {
    if (url === "/odd") return void socket.end("HTTP/1.1 099 Odd\r\n\r\n");
    response
      .writeHead(302, { location: "http://localhost:3000/next", "set-cookie": "id=1; Domain=localhost; Path=/" })
      .end(JSON.stringify(headers));
  });
  new WebSocketServer({ server: app }).on("connection", (socket) =>
    socket.on("message", (text) => socket.send(`heard ${text}`)),
  );
  const { port: appPort, close } = await listen(app, { host, port: 0 });
  const runner = createServer();
  serveTunnels(runner, digestOf(api.signer.previewToken(api.id)), async (target) => {
    const upstream = target === "localhost:3000" ? await dial({ host, port: appPort }) : undefined;
    return upstream && ((socket) => splice(socket, upstream));
  });
  const others = [
    await listen(runner, { host, port: ports.preview }),
    await listen(createPreviewServer(api), { host, port: 0 }),
  ];
  onTestFinished(async () => void (await Promise.all([close(), ...others.map((one) => one.close())])));
  await api.files.runnerAddress.write(host);
  await api.files.progress.write({ message: "", preview: [{ service: "web", port: 3000 }] });

  const url = new URL(previewUrl(api, api.id) ?? "");
  const port = others[1]?.port;
  const visit = (path: string, headers = {}) =>
    new Promise<IncomingMessage>((resolve, reject) =>
      get({ host, port, path, headers: { host: url.host, ...headers } }, resolve).on("error", reject),
    );
  const connect = (headers = {}) =>
    new WebSocket(`ws://${host}:${port}/live`, { headers: { host: url.host, ...headers } });
  return { api, url, visit, connect, cookie: url.search.slice(1) };
}

test("a private preview takes its own key once, and the app sees neither the key nor the outer host", async () => {
  const { api, url, visit, cookie } = await setUp();
  const otherKey = new URL(previewUrl(api, { ...api.id, attempt: 2 }) ?? "").search;
  for (const refused of [visit("/"), visit(`/${otherKey}`), visit("/", { cookie: otherKey.slice(1) })])
    expect((await refused).statusCode).toBe(401);
  expect((await visit(`/cart${url.search}`)).headers).toMatchObject({
    location: `${url.origin}/cart`,
    "set-cookie": [`${cookie}; Path=/; HttpOnly; SameSite=Lax; Secure`],
  });

  const reply = await visit("/", {
    cookie: `a=1; ${cookie}`,
    origin: url.origin,
    referer: `${url.origin}/cart`,
    "x-forwarded-host": url.host,
  });
  expect(reply.headers).toMatchObject({ location: `${url.origin}/next`, "set-cookie": ["id=1; Path=/"] });
  expect(reply.headers["cache-control"]).toBe("private, no-cache");
  expect(await json(reply)).toEqual({
    host: "localhost:3000",
    cookie: "a=1",
    origin: "http://localhost:3000",
    referer: "http://localhost:3000/cart",
    connection: "keep-alive",
  });
});

test("a reply that cannot be passed on ends only its own connection", async () => {
  const { visit } = await setUp(true);
  await expect(visit("/odd")).rejects.toThrow("socket hang up");
  expect((await visit("/")).statusCode).toBe(302);
});

test("a WebSocket passes, with the key only", async () => {
  const { connect, cookie } = await setUp();
  await expect(once(connect(), "open")).rejects.toThrow("401");
  const socket = connect({ cookie });
  await once(socket, "open");
  socket.send("hello");
  expect(String((await once(socket, "message"))[0])).toBe("heard hello");
});

test("a public preview needs no key, and ends with its sandbox", async () => {
  const { api, url, visit } = await setUp(true);
  expect([
    url.search,
    (await visit("/")).statusCode,
    (await visit("/", { host: "previews.example" })).statusCode,
  ]).toEqual(["", 302, 404]);
  await api.files.runnerAddress.remove();
  expect((await visit("/")).statusCode).toBe(404);
});
