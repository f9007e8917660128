import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { maxSourceBytes, readRecording } from "./read.ts";
import { accessLine, harOf, jaegerOf, otlpOf } from "./test-support.ts";

const read = (content: unknown) =>
  readRecording(
    Buffer.isBuffer(content) ? content : Buffer.from(typeof content === "string" ? content : JSON.stringify(content)),
  );
const linesOf = (content: unknown) =>
  read(content).requests.map(({ method, target, status }) => `${method} ${target} ${status}`);

describe("access logs", () => {
  const request = '"GET /cart?page=2 HTTP/1.1"';
  test.for([
    ["combined", accessLine("GET /cart?page=2", 502)],
    ["Envoy", `[2031-03-14T09:30:00.310Z] ${request} 502 - 154 0 226 100 "192.0.2.7" "curl" "-" "shop" "tcp://a:80"`],
    ["AWS", `https 2031-03-14T09:30:00Z app/a 192.0.2.7:2817 10.0.0.1:80 0.0 0.1 0.0 502 - 34 366 ${request} "curl"`],
    [
      "HAProxy",
      `192.0.2.7:3317 [14/Mar/2031:09:30:00.655] in app/a 0/0/1/2/3 502 275 - - ---- 1/1/0/0/0 0/0 ${request}`,
    ],
    ["Heroku", 'at=error code=H13 method=GET path="/cart?page=2" host=shop.example dyno=web.1 status=502 bytes=0'],
    ["uvicorn", `\u001b[32mINFO\u001b[0m:     192.0.2.7:5000 - ${request} 502 Bad Gateway`],
    [
      "W3C",
      "#Version: 1.0\n#Fields: date cs-method cs-uri-stem cs-uri-query sc-status\n2031-03-14 GET /cart page=2 502",
    ],
    ["nginx's JSON", { request_method: "GET", uri: "/cart", args: "page=2", status: "502" }],
    ["Caddy", { msg: "handled request", request: { method: "GET", uri: "/cart?page=2" }, status: 502 }],
    ["pino", { req: { method: "GET", url: "/cart?page=2" }, res: { statusCode: 502 }, data: null }],
    ["a method in lower case", { method: "get", path: "/cart?page=2", statusCode: 502 }],
    ["Docker's wrapper", { log: `${accessLine("GET /cart?page=2", 502)}\n`, stream: "stdout" }],
    ["kubectl's prefix", '[pod/web-1/web] {"method":"GET","path":"/cart?page=2","status":502}'],
  ])("%s", ([, content]) => {
    expect(linesOf(content)).toEqual(["GET /cart?page=2 502"]);
  });

  test("other lines are counted, and spoil nothing", () => {
    const log = ["Listening on 3000", accessLine("GET /a"), '{"level":"info"}', accessLine("POST /b", 201)].join("\n");
    expect(read(log)).toMatchObject({ requests: { length: 2 }, leftOut: ["2 records not understood"] });
  });

  test("reading ends where a file is no longer a log", () => {
    const log = `${accessLine("GET /a")}\n${"x\n".repeat(60_000)}${accessLine("GET /b")}`;
    expect(read(log).leftOut).toEqual(["50,000 records not understood", "after which the rest was not read"]);
  });
});

describe("traces", () => {
  const served = { "http.request.method": "GET", "url.path": "/orders/7", "http.response.status_code": 500 };
  const thrown = { "exception.type": "TypeError", "exception.stacktrace": "    at total (/app/cart.js:3:9)" };
  const spans = [
    { id: "1", service: "proxy", kind: "server", attributes: served },
    { id: "2", parent: "1", service: "proxy", kind: "client", attributes: served },
    { id: "3", parent: "2", kind: "server", attributes: { ...served, "http.route": "/orders/:id" }, events: [thrown] },
    { id: "4", parent: "3", kind: "internal", attributes: {}, events: [thrown] },
  ];

  test.for([
    ["OTLP", otlpOf(spans)],
    ["OTLP with a span a line", spans.map((span) => JSON.stringify(otlpOf([span]))).join("\n")],
    ["Jaeger", jaegerOf(spans)],
    ["Jaeger's v3 API", { result: otlpOf(spans) }],
  ])("%s: a request and its exception count once, however many spans tell of them", ([, content]) => {
    expect(read(content)).toMatchObject({
      requests: [{ method: "GET", target: "/orders/7", template: "/orders/:id", status: 500, service: "shop" }],
      exceptions: [{ type: "TypeError" }],
    });
  });

  test("a trace is read though a process of it has no name", () => {
    const [trace] = jaegerOf([{ id: "1", kind: "server", attributes: served }]).data;
    expect(linesOf({ ...trace, processes: { p1: {} } })).toEqual(["GET /orders/7 500"]);
  });

  test("the older names of the conventions are read", () => {
    const attributes = { "http.method": "post", "http.target": "/pay?dry=1", "http.status_code": 402 };
    expect(linesOf(jaegerOf([{ id: "1", kind: "server", attributes }]))).toEqual(["POST /pay?dry=1 402"]);
  });
});

test("of a HAR file, only the calls to the recorded site count, though others are more", () => {
  const headers = { Referer: "https://www.shop.example/" };
  const { requests, leftOut } = read(
    harOf([
      { url: "https://api.shop.example/orders", headers, json: { quantity: 2 } },
      ...[1, 2].map(() => ({ url: "https://metrics.example/collect", headers })),
    ]),
  );
  expect(requests).toMatchObject([{ method: "POST", body: '{"quantity":2}' }]);
  expect(leftOut).toEqual(["2 requests to other sites left out"]);
});

describe.for([
  ["a log", [accessLine("GET /a"), accessLine("GET /b")].join("\n")],
  ["a HAR file", JSON.stringify(harOf([{ url: "https://shop.example/a" }]), null, 2)],
])("%s reads the same", ([, text = ""]) => {
  test.for<[string, string | Buffer]>([
    ["with a BOM and CRLF", `\uFEFF${text.replaceAll("\n", "\r\n")}\r\n`],
    ["as UTF-16", Buffer.from(`\uFEFF${text}`, "utf16le")],
    ["gzipped", gzipSync(text)],
  ])("%s", ([, content]) => {
    expect(read(content)).toEqual(read(text));
  });
});

test.for<[string, unknown]>([
  ["it is empty", "\n"],
  ["Git LFS pointer", "version https://git-lfs.github.com/spec/v1\nsize 12\n"],
  ["malformed or cut off", JSON.stringify(harOf([{ url: "https://shop.example/a" }])).slice(0, -20)],
  ["gzip data is damaged", gzipSync(accessLine("GET /a")).subarray(0, 30)],
  ["only gzip is unpacked", Buffer.from("PK\x03\x04")],
  ["OTLP is read only as JSON", Buffer.from("0a3c0a180a160a0c736572766963652e6e616d6512060a0473686f70", "hex")],
  ["no HTTP request that a server took", otlpOf([{ id: "1", kind: "internal", attributes: {} }])],
  ["in a known format", { name: "shop" }],
  ["unpacked, it is larger than the limit of 32 MiB", gzipSync(Buffer.alloc(maxSourceBytes + 1), { level: 1 })],
])("a refusal names its cause: %s", ([cause, content]) => {
  expect(() => read(content)).toThrow(cause);
});
