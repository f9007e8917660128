import { parseJson } from "../../../lib/json.ts";
import { jaegerSpans } from "../formats/jaeger.ts";
import { otlpSpans } from "../formats/otlp.ts";
import { recordingOfSpans, type TraceSpan } from "../formats/spans.ts";
import type { Feed } from "../recording.ts";

/** Of what either of Jaeger's APIs answers to a search. */
export function spansInReply(reply: unknown): TraceSpan[] {
  const spans = otlpSpans(reply) ?? jaegerSpans(reply);
  if (!spans) throw new Error("its reply is not a list of traces");
  return spans;
}

/** What the operator relays of each service. A trace runs through other services too, which have feeds of their own. */
export function relayedFeeds(services: string[], tracesOf: (service: string) => Promise<string>): Feed[] {
  return services.map((service) => ({
    label: `Jaeger (${service})`,
    async read() {
      const spans = spansInReply(parseJson(await tracesOf(service)));
      return { ...recordingOfSpans(spans, (name) => name === service), leftOut: [] };
    },
  }));
}
