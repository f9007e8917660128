import { isMethod, type RawException, type RawRequest, type Recording, statusOf } from "../recording.ts";

type Attributes = Map<string, string>;

/** What OTLP and Jaeger have in common. */
export interface TraceSpan {
  traceId: string;
  spanId: string;
  parentId?: string;
  /** In lower case, such as "server". Absent when the tracer did not say. */
  kind?: string;
  service?: string;
  attributes: Attributes;
  events: Attributes[];
}

const maxAncestors = 50;

/** The requests that spans served, and what they threw. `isWanted` chooses by the name of the service. */
export function recordingOfSpans(
  all: TraceSpan[],
  isWanted: (service?: string) => boolean = () => true,
): Omit<Recording, "leftOut"> {
  // A trace is in the answer for each of its services. Zipkin gives a client and its server one id.
  const spans = [...new Map(all.map((span) => [`${span.traceId} ${span.spanId} ${span.kind}`, span])).values()];
  const wanted = spans.filter(({ service }) => isWanted(service));
  const served = new Map(wanted.map((span) => [span, requestOf(span)]));
  const byId = new Map(spans.map((span) => [`${span.traceId} ${span.spanId}`, span]));

  // A proxy in front of the app records the same request. The app's own span knows more.
  for (const [span, request] of served) {
    let ancestor: TraceSpan | undefined = span;
    for (let depth = 0; request && ancestor && depth < maxAncestors; depth += 1) {
      ancestor = byId.get(`${span.traceId} ${ancestor.parentId}`);
      if (ancestor && ancestor !== span && isSameCall(served.get(ancestor), request)) served.delete(ancestor);
    }
  }
  // An exception is often recorded again by each span that it passes through.
  const thrown = wanted.flatMap(({ traceId, spanId, attributes, events }) =>
    [attributes, ...events]
      .flatMap((fields) => exceptionOf(fields) ?? [])
      .map((exception) => [`${traceId || spanId} ${exception.stack}`, exception] as const),
  );
  return {
    requests: [...served.values()].flatMap((request) => request ?? []),
    exceptions: [...new Map(thrown).values()],
  };
}

const firstOf = (attributes: Attributes, ...names: string[]) => names.map((name) => attributes.get(name)).find(Boolean);

const pathOf = ({ target }: RawRequest) => target?.replace(/^https?:\/\/[^/]*|\?.*/g, "");
const isSameCall = (a: RawRequest | undefined, b: RawRequest) =>
  a?.target !== undefined && a.method === b.method && pathOf(a) === pathOf(b);

/** The stable names of the HTTP conventions come first, then the older ones. */
function requestOf({ kind, parentId, service, attributes }: TraceSpan): RawRequest | undefined {
  const method = firstOf(attributes, "http.request.method", "http.method")?.toUpperCase() ?? "";
  const isServer = kind === "server" || (kind === undefined && !parentId);
  const [path, query] = [attributes.get("url.path"), attributes.get("url.query")?.replace(/^\?/, "")];
  const addresses = [
    path && query ? `${path}?${query}` : path,
    ...["http.target", "url.full", "http.url"].map((name) => attributes.get(name)),
  ];
  // Some tracers leave the query out of the target, and keep it in the URL.
  const target = addresses.find((address) => address?.includes("?")) ?? addresses.find(Boolean);
  const template = attributes.get("http.route");
  if (!isServer || !isMethod(method) || !(target || template)) return undefined;
  return {
    method,
    target,
    template,
    status: statusOf(firstOf(attributes, "http.response.status_code", "http.status_code")),
    body: firstOf(attributes, "http.request.body", "http.request.body.content"),
    service,
  };
}

/** OpenTelemetry's names come first, then OpenTracing's. */
function exceptionOf(fields: Attributes): RawException | undefined {
  const stack = firstOf(fields, "exception.stacktrace", "stack", "error.stack");
  if (!stack) return undefined;
  return {
    type: firstOf(fields, "exception.type", "error.kind", "error.type"),
    message: firstOf(fields, "exception.message", "error.message", "message"),
    stack,
  };
}
