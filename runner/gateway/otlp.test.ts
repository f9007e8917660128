import { Agent } from "node:http";
import { connect } from "node:net";
import { gzipSync } from "node:zlib";
import { ROOT_CONTEXT, SpanStatusCode, trace } from "@opentelemetry/api";
import { OTLPTraceExporter as JsonExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { OTLPTraceExporter as ProtobufExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import { resourceFromAttributes } from "@opentelemetry/resources";
import { BatchSpanProcessor, TracerProvider } from "@opentelemetry/sdk-trace";
import { expect, test } from "vitest";
import { GatewayClient } from "./client.ts";
import { maxOtlpBytes } from "./otlp.ts";
import { maxSpansPerRequest } from "./otlp-spans.ts";
import { otlpEndpoint, otlpHost } from "./protocol.ts";
import { gatewayAddress, host, startGateway } from "./test-support.ts";

const traces = `${otlpEndpoint}/v1/traces`;
const json = { "content-type": "application/json" };
const protobuf = { "content-type": "application/x-protobuf" };
const ids = { traceId: "AB".repeat(16), spanId: "cd".repeat(8) };
const requestWith = (spans) => JSON.stringify({ resourceSpans: [{ scopeSpans: [{ spans }] }] });

test.for([
  { format: "protobuf", Exporter: ProtobufExporter, compression: "none" },
  { format: "protobuf", Exporter: ProtobufExporter, compression: "gzip" },
  { format: "JSON", Exporter: JsonExporter, compression: "none" },
  { format: "JSON", Exporter: JsonExporter, compression: "gzip" },
])("takes spans from OpenTelemetry's $format exporter ($compression)", async ({ Exporter, compression }) => {
  const { client, control, port } = await startGateway();
  const agent = Object.assign(new Agent(), { createConnection: () => connect({ host, port }) });
  const exporter = new Exporter({ url: traces, compression, httpAgentOptions: () => agent });
  const provider = new TracerProvider({
    resource: resourceFromAttributes({ "service.name": "shop" }),
    spanProcessors: [new BatchSpanProcessor({ exporter })],
  });
  const tracer = provider.getTracer("test");
  const startTime = Date.UTC(2026, 0, 1);
  const attributes = { "http.route": "/orders", rows: 0, ratio: 0.5, cached: false, list: ["dropped"] };
  const parent = tracer.startSpan("POST /orders", { startTime, attributes });
  const child = tracer.startSpan("SELECT", { startTime }, trace.setSpan(ROOT_CONTEXT, parent));
  child.recordException(new TypeError("no such table"));
  child.setStatus({ code: SpanStatusCode.ERROR }).end(startTime + 5);
  parent.end(startTime + 20);
  await provider.shutdown();

  const { traceId, spanId } = parent.spanContext();
  const common = { traceId, service: "shop", startMs: expect.closeTo(startTime) };
  expect(await new GatewayClient(control, "base").readSpans()).toEqual([]);
  expect(await client.readSpans()).toEqual([
    {
      ...common,
      spanId: child.spanContext().spanId,
      parentSpanId: spanId,
      name: "SELECT",
      durationMs: expect.closeTo(5),
      isError: true,
      message: "TypeError: no such table",
      attributes: {},
    },
    {
      ...common,
      spanId,
      name: "POST /orders",
      durationMs: expect.closeTo(20),
      isError: false,
      attributes: { "http.route": "/orders", rows: "0", ratio: "0.5", cached: "false" },
    },
  ]);
  expect(await client.readSpans()).toEqual([]);
  expect(await client.readCalls()).toEqual([]);
});

test("drops metrics and logs, and records neither them nor the lookup", async () => {
  const { client, send, lookUp } = await startGateway();
  await client.setMocks({ "*.internal": [{ reply: { status: 500 } }] });
  expect(lookUp(otlpHost)).toEqual([gatewayAddress]);
  for (const signal of ["metrics", "logs"]) {
    const reply = await send(`${otlpEndpoint}/v1/${signal}`, { method: "POST", headers: json, body: "{}" });
    expect(reply).toMatchObject({ status: 200, text: "{}" });
  }
  expect([await client.readSpans(), await client.readCalls()]).toEqual([[], []]);
});

const gzipped = { ...json, "content-encoding": "gzip" };
test.for([
  ["broken JSON", 400, json, "{"],
  ["JSON of another shape", 400, json, '{"resourceSpans": 7}'],
  ["an id that is not hex", 400, json, requestWith([{ ...ids, spanId: "<b>" }])],
  ["a time that is no number", 400, json, requestWith([{ ...ids, startTimeUnixNano: "soon" }])],
  ["protobuf that is cut short", 400, protobuf, Buffer.from([0x0a, 0x7f, 0x12])],
  ["broken gzip", 400, gzipped, "{}"],
  ["another content type", 415, { "content-type": "text/plain" }, "{}"],
  ["a body over the limit", 413, json, Buffer.alloc(maxOtlpBytes + 1, " ")],
  ["a body that unpacks to more than the limit", 413, gzipped, gzipSync(Buffer.alloc(maxOtlpBytes + 1, " "))],
])("refuses %s with %i", async ([, status, headers, body]) => {
  const { client, send } = await startGateway();
  expect(await send(traces, { method: "POST", headers, body })).toMatchObject({ status });
  expect([await client.readSpans(), await client.readCalls()]).toEqual([[], []]);
});

test("keeps few and short attributes, the telling ones first", async () => {
  const { client, send } = await startGateway();
  const keys = [...Array.from({ length: 50 }, (_, index) => `own.${index}`), "db.query.text"];
  const attributes = keys.map((key) => ({ key, value: { stringValue: "x".repeat(5000) } }));
  const body = requestWith([{ ...ids, attributes, status: { code: 2, message: "timed out" } }]);
  await send(traces, { method: "POST", headers: json, body });
  const [span] = await client.readSpans();
  expect(span).toMatchObject({ traceId: "ab".repeat(16), isError: true, message: "timed out" });
  expect(Object.keys(span.attributes)).toHaveLength(12);
  expect(span.attributes["db.query.text"]).toHaveLength(200);
});

test("bounds the spans of one request, and those that wait to be read", async () => {
  const { client, send } = await startGateway();
  const span = { ...ids, name: "\0".repeat(200) };
  const flood = () => send(traces, { method: "POST", headers: json, body: requestWith(Array(2500).fill(span)) });
  for (let sent = 0; sent < 5; sent += 1) await flood();
  expect((await client.readSpans()).length).toBeLessThan(4 * maxSpansPerRequest);
  await flood();
  expect(await client.readSpans()).toHaveLength(maxSpansPerRequest);
});
