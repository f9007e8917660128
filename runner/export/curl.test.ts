import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { listen } from "../../lib/sockets.ts";
import { curlLine } from "./curl.ts";

/** What a server receives when a shell runs the step's line. */
async function received(step) {
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push({ method: request.method, url: request.url, headers: request.headers, body: await text(request) });
    response.writeHead(request.url === "/moved" ? 303 : 200, { location: "/here" }).end();
  });
  const { port, close } = await listen(server, { host: "127.0.0.1", port: 0 });
  onTestFinished(close);
  const line = curlLine([step], `http://127.0.0.1:${port}`);
  expect(line).not.toMatch(/\p{Cc}/u);
  await execa("sh", ["-c", line], { extendEnv: false, env: { PATH: process.env.PATH }, stdin: "ignore" });
  return requests;
}

const awkward = 'it\'s "$(echo no)" `echo no` $HOME \\n %s ! * é';

test("is as short as a person would write it", () => {
  expect(curlLine([{ request: "POST /orders", json: { note: null } }], "http://localhost:3000")).toBe(
    `curl -i -L http://localhost:3000/orders -H 'content-type: application/json' --data-raw '{"note":null}'`,
  );
});

test.for([
  [{ request: "GET /a b?list[0]={1,2}&q='" }, { method: "GET", url: "/a%20b?list[0]={1,2}&q=%27" }],
  [{ request: "head //twice" }, { method: "HEAD", url: "//twice" }],
  [{ request: "DELETE -o" }, { method: "DELETE", url: "/-o" }],
  [{ request: "POST /" }, { method: "POST", body: "" }],
  [
    { request: "PUT /", json: [awkward] },
    { method: "PUT", body: JSON.stringify([awkward]) },
  ],
  [
    { request: "POST /", multipart: { a: { file: "a.png", content: "/wA=", encoding: "base64" } } },
    { body: expect.stringContaining('filename="a.png"\r\nContent-Type: image/png\r\n\r\n\uFFFD\0\r\n') },
  ],
  [{ request: "POST /", form: { a: "b&c" } }, { body: "a=b%26c" }],
  [
    { request: "GET /", body: "@file $${kept}" },
    { method: "GET", body: "@file ${kept}" },
  ],
  [{ request: "POST /", body: `-\x001\n\x1b[31m\u202e${awkward}\n` }, { body: `-\x001\n\x1b[31m\u202e${awkward}\n` }],
  [
    { request: "GET /", headers: { "X-A": "'$(echo no)", "X-B": "" } },
    { headers: { "x-a": "'$(echo no)", "x-b": "" } },
  ],
  [{ request: "POST /", headers: { "Content-Type": "text/x" }, json: 1 }, { headers: { "content-type": "text/x" } }],
])("sends %j as it is", async ([step, request]) => {
  expect(await received(step)).toMatchObject([request]);
});

test("gives a plain body no content type", async () => {
  expect((await received({ request: "POST /", body: "a" }))[0].headers).not.toHaveProperty("content-type");
});

test("follows a redirect, unless the step expects it", async () => {
  expect(await received({ request: "POST /moved" })).toMatchObject([{ method: "POST" }, { method: "GET" }]);
  expect(await received({ request: "POST /moved", expect: { status: 303 } })).toHaveLength(1);
});

test.for([
  [],
  [{ visit: "/" }],
  [{ request: "GET /" }, { request: "GET /" }],
  [{ request: "GET /orders/${id}" }],
  [{ request: "GET /", headers: { "@file": "" } }],
  [{ request: "GET /", headers: { a: "b\r\nc: d" } }],
])("has no line for steps that curl cannot do alone (%#)", (steps) => {
  expect(curlLine(steps, "http://localhost:3000")).toBeUndefined();
});
