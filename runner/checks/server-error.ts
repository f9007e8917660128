import type { Check } from "./failure.ts";
import { errorLine, lastLines, pathOf, routeOf } from "./normalise.ts";

// The status and the error are no part of the key: a route that was broken before may fail in better words.
export const serverError: Check = ({ step, exchanges = [], log }) => {
  const requests = "parallel" in step ? step.parallel : "request" in step ? [step] : [];
  const wanted = [
    ...requests.map(({ expect }) => expect?.status),
    ...(("parallel" in step && step.expect?.statuses) || []),
  ];
  const error = errorLine(log);
  return exchanges
    .filter(
      ({ result }) => result === "dropped" || (typeof result === "number" && result >= 500 && !wanted.includes(result)),
    )
    .map((exchange) => {
      const what =
        exchange.result === "dropped" ? "closes the connection with no answer" : `answers ${exchange.result}`;
      return {
        kind: "server-error",
        key: routeOf(exchange),
        title: `${routeOf(exchange)} ${what}`,
        expected: "request" in step && wanted[0] ? `Status ${wanted[0]}` : "A status below 500",
        actual: `${exchange.method} ${pathOf(exchange.url)} ${what}${error ? `: ${error}` : ""}`,
        log: lastLines(log),
        error,
        stack: lastLines(log, 200),
      };
    });
};
