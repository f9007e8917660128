import { once } from "node:events";
import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { connect as connectTls } from "node:tls";
import { ProxyAgent, request } from "undici";
import { describe, expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { ControlClient } from "../net/control-client.ts";
import { GatewayClient } from "./client.ts";
import { gatewayAddress, host, startGateway } from "./test-support.ts";

const says = (body, when = undefined) => ({ when, reply: { body } });
const lastRequest = (line, ...headers) => [`${line} HTTP/1.1`, ...headers, "connection: close", "\r\n"].join("\r\n");

describe("DNS", () => {
  test("gives a service's own address, and records no call", async () => {
    const { client, lookUp } = await startGateway();
    await client.setAddresses({ db: "127.0.0.7" });
    expect([lookUp("DB"), lookUp("app.localhost"), lookUp("db", "AAAA")]).toEqual([["127.0.0.7"], ["127.0.0.1"], []]);
    expect(await client.readCalls()).toEqual([]);
  });

  test("gives the gateway for any other name, and records it once for both address families", async () => {
    const { client, lookUp } = await startGateway();
    expect([lookUp("api.example"), lookUp("api.example", "AAAA")]).toEqual([[gatewayAddress], []]);
    expect(await client.readCalls()).toMatchObject([{ host: "api.example", outcome: "looked-up" }]);
  });

  test("ignores what is not a query", async () => {
    const { gateway, side } = await startGateway();
    expect(gateway.answerDns(Buffer.from("nonsense"), side)).toBeUndefined();
  });
});

describe("mocks", () => {
  test.for(["http", "https"])("answer over %s, and the call is recorded once, for its own side", async (scheme) => {
    const { client, control, send } = await startGateway();
    const reply = { status: 201, headers: { "x-id": "7" }, json: { paid: true } };
    await client.setMocks({ "pay.example": [{ when: "POST /charges", reply }] });
    expect(await send(`${scheme}://pay.example/charges?v=2`, { method: "POST", body: "amount=5" })).toMatchObject({
      status: 201,
      headers: { "x-id": "7", "content-type": "application/json" },
      text: '{"paid":true}',
    });
    const call = { from: "server", host: "pay.example", request: "POST /charges?v=2", detail: "amount=5" };
    expect(await client.readCalls()).toMatchObject([{ ...call, outcome: "mocked", status: 201 }]);
    expect(await client.readCalls()).toEqual([]);
    expect(await new GatewayClient(control, "base").readCalls()).toEqual([]);
  });

  test("match by host, method, segments and query", async () => {
    const { client, send } = await startGateway();
    await client.setMocks({
      "*.example": [says("wildcard")],
      "api.example": [says("user", "get /users/:id"), says("file", "GET /files/*"), says("open", "GET /jobs?is=open")],
      "api.example:8080": [says("port")],
    });
    const answers = {
      "/users/7": "user",
      "/users/": "wildcard",
      "/users/7/posts": "wildcard",
      "/files/a/b.png": "file",
      "/jobs?page=2&is=open": "open",
      "/jobs?is=closed": "wildcard",
      ":8080/users/7": "port",
    };
    for (const [rest, answer] of Object.entries(answers)) {
      expect((await send(`http://api.example${rest}`)).text, rest).toBe(answer);
    }
    expect((await send("http://api.example/users/7", { method: "DELETE" })).text).toBe("wildcard");
    expect((await send("http://notexample/")).status).toBe(502);
  });

  test("stay readable with the length and encoding headers of a pasted real reply", async () => {
    const { client, send } = await startGateway();
    const headers = { "Content-Length": "3", "Content-Encoding": "gzip" };
    await client.setMocks({ "api.example": [{ reply: { headers, body: "longer than that" } }] });
    const reply = await send("http://api.example/");
    expect(reply.text).toBe("longer than that");
    expect(reply.headers).not.toHaveProperty("content-encoding");
  });

  test("let a page call them from its own origin", async () => {
    const { client } = await startGateway();
    await client.setMocks({ "api.example": [says("hello")] });
    const ask = async (...lines) => {
      const socket = await client.tunnel();
      socket.write(lastRequest(...lines, "host: api.example", "origin: http://localhost:3000"));
      return text(socket);
    };
    expect(await ask("OPTIONS /", "access-control-request-method: PUT")).toContain("access-control-allow-methods: PUT");
    expect(await ask("PUT /")).toContain("access-control-allow-origin: http://localhost:3000");
    expect(await client.readCalls()).toMatchObject([{ from: "browser", request: "PUT /", outcome: "mocked" }]);
  });
});

describe("as a proxy", () => {
  test("answers inside a tunnel", async () => {
    const { client, port, ca } = await startGateway();
    await client.setMocks({ "api.example": [says("hello")] });
    const dispatcher = new ProxyAgent({ uri: `http://${host}:${port}`, requestTls: { ca } });
    onTestFinished(() => dispatcher.destroy());
    for (const url of ["https://api.example/", "http://api.example/"]) {
      expect(await (await request(url, { dispatcher })).body.text()).toBe("hello");
    }
  });

  test.for([
    ["a whole URL", lastRequest("GET http://api.example/", "host: api.example")],
    [
      "a request that does not wait for its tunnel",
      `CONNECT api.example:80 HTTP/1.1\r\nhost: api.example\r\n\r\n${lastRequest("GET /", "host: api.example")}`,
    ],
  ])("answers %s", async ([, message]) => {
    const { client, port } = await startGateway();
    await client.setMocks({ "api.example": [says("hello")] });
    const socket = connect({ host, port });
    socket.write(message);
    expect(await text(socket)).toContain("hello");
  });
});

test("refuses an unmocked host, and keeps only the start of a large body", async () => {
  const { client, send } = await startGateway();
  const reply = await send("https://new.example/track", { method: "POST", body: "é".repeat(1_000_000) });
  expect(reply).toMatchObject({ status: 502, text: expect.stringContaining("no mock for POST https://new.example") });
  const [call] = await client.readCalls();
  expect(call).toMatchObject({ host: "new.example", outcome: "unmocked", detail: expect.stringMatching(/^é{1000}…/) });
});

test("has a certificate that only its own authority vouches for", async () => {
  const { port } = await startGateway();
  const [error] = await once(connectTls({ host, port, servername: "api.example" }), "error");
  expect(error.code).toBe("UNABLE_TO_VERIFY_LEAF_SIGNATURE");
});

test("goes on after a client that does not speak HTTP", async () => {
  const { port, send } = await startGateway();
  expect(await text(connect({ host, port }).end("EHLO shop\r\n"))).toContain("400");
  expect((await send("http://api.example/")).status).toBe(502);
});

test("takes no orders without the token", async () => {
  const { endpoint } = await startGateway();
  const stranger = new ControlClient("the gateway", endpoint, "wrong", new AbortController().signal);
  onTestFinished(() => stranger.close());
  await expect(stranger.call("PUT", "/sides/head/mocks", z.unknown(), {})).rejects.toThrow("401");
});
