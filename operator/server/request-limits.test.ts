import { once } from "node:events";
import { connect } from "node:net";
import { createAdaptorServer } from "@hono/node-server";
import { pino } from "pino";
import { expect, onTestFinished, test } from "vitest";
import { limitRequests } from "../../lib/request-limits.ts";
import { listen } from "../../lib/sockets.ts";
import { failedReport, someFinding } from "../test-support.ts";
import { someRunApi } from "./test-support.ts";
import { createWebhookServer, webhookPath } from "./webhooks.ts";

/** Sends the start of a request that never ends, and gives what the server says to that. */
async function answerTo({ fetch }, start: string, requestMs?: number): Promise<string> {
  const server = createAdaptorServer({ fetch, serverOptions: { connectionsCheckingInterval: 20 } });
  const { port, close } = await listen(limitRequests(server, requestMs), { host: "127.0.0.1", port: 0 });
  onTestFinished(close);
  const socket = connect(port, "127.0.0.1").on("error", () => {});
  socket.write(start);
  return String(await once(socket, "data"));
}

const webhooks = createWebhookServer({ secret: async () => "secret", log: pino({ enabled: false }) });
const chunked = (line: string, bytes: number) =>
  `${line} HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: chunked\r\n\r\n${bytes.toString(16)}\r\n${"a".repeat(bytes)}\r\n`;

test("headers that are too large are refused with the limit", async () => {
  expect(await answerTo(webhooks, `GET / HTTP/1.1\r\nCookie: ${"a".repeat(20_000)}`)).toMatch(
    /^HTTP\/1.1 431 .* 16 KiB\.$/s,
  );
});

test.each([
  ["headers", "POST / HTTP/1.1\r\nHost"],
  ["a body", chunked(`POST ${webhookPath}`, 10)],
])("a client that stalls in %s is refused with the limit", async (_, start) => {
  expect(await answerTo(webhooks, start, 100)).toMatch(/^HTTP\/1.1 408 .* the whole request 100ms\.$/s);
});

test("a body of unknown length is refused at the limit, before it ends", async () => {
  expect(await answerTo(webhooks, chunked(`POST ${webhookPath}`, 2 ** 21 + 1))).toMatch(/^HTTP\/1.1 413 /);
});

test("the run API waits for no body of a caller without a token", async () => {
  const { app } = await someRunApi();
  const lines = ["POST /v1/built", "POST /v1/log", "PUT /v1/report", "PUT /v1/sides/a", "POST /v1/git/git-upload-pack"];
  for (const line of lines) expect(await answerTo(app, chunked(line, 10), 5000), line).toMatch(/^HTTP\/1.1 401 /);
});

test("the run API refuses a body that is too deep to store, or too large", async () => {
  const { runner } = await someRunApi();
  const report = JSON.stringify(failedReport([someFinding({ steps: [{ request: "GET /", json: "deep" }] })]));

  const deep = await runner("PUT", "/v1/report", report.replace('"deep"', "[".repeat(50_000) + "]".repeat(50_000)));
  const large = await runner("POST", "/v1/built", " ".repeat(300_000));

  expect([deep.status, await deep.text()]).toEqual([400, expect.stringContaining("limit of 1000 levels")]);
  expect([large.status, await large.text()]).toEqual([413, expect.stringContaining("262144 bytes")]);
});
