import { readRecording } from "./read.ts";
import type { Feed } from "./recording.ts";

type Fields = Record<string, string | number>;

interface SomeSpan {
  id: string;
  trace?: string;
  parent?: string;
  service?: string;
  kind: string;
  attributes: Fields;
  events?: Fields[];
}

/** In the combined format. */
export const accessLine = (request: string, status = 200): string =>
  `192.0.2.7 - - [14/Mar/2031:09:30:00 +0000] "${request} HTTP/1.1" ${status} 512 "-" "Mozilla/5.0"`;

export function otlpOf(spans: SomeSpan[]) {
  const listed = (fields: Fields) =>
    Object.entries(fields).map(([key, value]) => ({
      key,
      value: typeof value === "number" ? { intValue: String(value) } : { stringValue: value },
    }));
  const resourceSpans = spans.map(({ id, trace = "a1", parent, service = "shop", kind, attributes, events = [] }) => {
    const span = {
      traceId: trace,
      spanId: id,
      parentSpanId: parent,
      kind: ["internal", "server", "client"].indexOf(kind) + 1,
      attributes: listed(attributes),
      events: events.map((fields) => ({ name: "exception", attributes: listed(fields) })),
    };
    return { resource: { attributes: listed({ "service.name": service }) }, scopeSpans: [{ spans: [span] }] };
  });
  return { resourceSpans };
}

export function jaegerOf(spans: SomeSpan[]) {
  const tagsOf = (fields: Fields) =>
    Object.entries(fields).map(([key, value]) => ({
      key,
      type: typeof value === "number" ? "int64" : "string",
      value,
    }));
  const data = spans.map(({ id, trace = "a1", parent, service = "shop", kind, attributes, events = [] }) => {
    const span = {
      traceID: trace,
      spanID: id,
      references: parent ? [{ refType: "CHILD_OF", traceID: trace, spanID: parent }] : [],
      tags: tagsOf({ "span.kind": kind, ...attributes }),
      logs: events.map((fields) => ({ fields: tagsOf(fields) })),
      processID: "p1",
    };
    return { traceID: trace, spans: [span], processes: { p1: { serviceName: service } } };
  });
  return { data, total: 0, limit: 0, offset: 0, errors: null };
}

export function harOf(calls: { url: string; headers?: Fields; json?: unknown; form?: string; status?: number }[]) {
  const entries = calls.map(({ url, headers = {}, json, form, status = 200 }) => {
    const postData = form
      ? { mimeType: "application/x-www-form-urlencoded", text: form }
      : json && { mimeType: "application/json", text: JSON.stringify(json) };
    const pairs = Object.entries(headers).map(([name, value]) => ({ name, value }));
    return { request: { method: postData ? "POST" : "GET", url, headers: pairs, postData }, response: { status } };
  });
  return { log: { version: "1.2", entries } };
}

export const feedOf = (content: unknown, label = "export"): Feed => ({
  label,
  read: async () => readRecording(Buffer.from(typeof content === "string" ? content : JSON.stringify(content))),
});
