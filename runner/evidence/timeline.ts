import type { Timeline, TimelineEvent } from "../../crds/timeline.ts";
import { truncate } from "../../lib/text.ts";
import { pathOf } from "../checks/normalise.ts";
import type { StepRecord } from "../confirm/attempt.ts";
import type { Span } from "../gateway/protocol.ts";
import type { Observation } from "../session/observation.ts";
import { describeExit } from "../supervisor/client.ts";

const eventsPerStep = 150;
const errorWords = /\b(error|exception|fatal|panic|unhandled)|\wError\b/i;

/** `screenshots` has the path of the one taken after each step. */
export function buildTimeline(records: StepRecord[], screenshots: (string | undefined)[]): Timeline {
  const origin = records[0]?.observation.startedAt ?? 0;
  const traceIds = new Set(records.map(({ observation }) => observation.traceId));
  const allSpans = records.flatMap(({ observation }) => observation.spans);
  const steps = records.map(({ observation, failed }, index) => {
    // An app exports its spans in batches, often during a later step.
    const spans = [
      ...allSpans.filter(({ traceId }) => traceId === observation.traceId),
      ...observation.spans.filter(({ traceId }) => !traceIds.has(traceId)),
    ];
    const all = eventsOf(observation, spans).sort((a, b) => a.at - b.at);
    const events = keep(all).map((event) => ({
      ...event,
      at: Math.round(event.at - origin),
      text: truncate(event.text, 600),
    }));
    return {
      step: observation.step,
      at: observation.startedAt - origin,
      durationMs: observation.durationMs,
      outcome: observation.blocked ? ("blocked" as const) : failed ? ("failed" as const) : ("passed" as const),
      before: screenshots[index] && screenshots.slice(0, index).findLast(Boolean),
      after: screenshots[index],
      events,
      dropped: all.length - events.length,
    };
  });
  return { version: 1, steps };
}

/** The start and the end of a busy step, since that is where causes and effects are. */
const keep = (events: TimelineEvent[]) =>
  events.length <= eventsPerStep
    ? events
    : [...events.slice(0, eventsPerStep / 3), ...events.slice((-2 * eventsPerStep) / 3)];

/** An indented line, as in a stack trace, belongs to the one before it. */
const linesOf = (text: string) => text.split(/\n(?![ \t])/).filter((line) => line.trim() !== "");

function eventsOf(observation: Observation, spans: Span[]): TimelineEvent[] {
  const { exchanges = [], console = [], pageErrors = [], output, calls, outages, command } = observation;
  const end = observation.startedAt + observation.durationMs;
  const event = (kind: TimelineEvent["kind"], at: number, text: string, isError: boolean, durationMs?: number) => ({
    kind,
    at,
    text,
    isError,
    durationMs,
  });
  return [
    ...exchanges.map(({ method, url, result, startedAt, durationMs, reply }) => {
      const text = `${method} ${pathOf(url)} → ${result}${reply?.truncated ? " [body cut short: it did not end]" : ""}`;
      return event("network", startedAt, text, typeof result !== "number" || result >= 500, durationMs);
    }),
    ...console.map(({ time, level, text }) => event("console", time, `${level}: ${text}`, level === "error")),
    ...pageErrors.map(({ time, message }) => event("page-error", time, message, true)),
    ...output.flatMap(({ time, text }) =>
      linesOf(text).map((line) => event("log", time, line, errorWords.test(line.slice(0, 500)))),
    ),
    ...calls
      .filter(
        ({ outcome, host }) => outcome !== "looked-up" || !calls.some((other) => other.host === host && other.request),
      )
      .map(({ time, from, host, request, outcome, status }) => {
        const text = [`${from} → ${host}`, request, status && `→ ${status}`, `(${outcome})`].filter(Boolean).join(" ");
        return event("call", time, text, outcome !== "mocked" && outcome !== "mirrored");
      }),
    ...spans.map(({ startMs, service, name, message, isError, durationMs }) =>
      event("span", startMs, [service, name, message].filter(Boolean).join(": "), isError, durationMs),
    ),
    ...linesOf(`${command?.stdout ?? ""}\n${command?.stderr ?? ""}`).map((line) => event("output", end, line, false)),
    ...(command?.exit
      ? [event("exit", end, `The command ${describeExit(command.exit)}`, command.exit.code !== 0)]
      : []),
    ...outages.map(({ service, exit }) =>
      event(
        "exit",
        Math.max(end, output.at(-1)?.time ?? 0),
        `${service} ${exit ? describeExit(exit) : "stopped listening"}`,
        true,
      ),
    ),
  ];
}
