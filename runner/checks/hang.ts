import { describeStep } from "../../crds/step-text.ts";
import { formatDuration } from "../../lib/duration.ts";
import type { Check } from "./failure.ts";
import { lastLines, pathOf, routeOf } from "./normalise.ts";

export const hang: Check = ({ step, stuck, exchanges = [], deadlineMs, log, command, frozenStack }) => {
  const waited = formatDuration(deadlineMs);
  const unanswered = exchanges.find(({ result }) => result === "unanswered");
  if (unanswered && frozenStack) {
    // Whichever request comes next meets it, so the route is no part of the key.
    return [
      {
        kind: "hang",
        key: "frozen server",
        title: "The server freezes",
        expected: `${unanswered.method} ${pathOf(unanswered.url)} is answered`,
        actual: `No answer in ${waited}: the server's event loop is blocked`,
        log: frozenStack.split("\n").slice(0, 10).join("\n"),
        stack: frozenStack,
      },
    ];
  }
  if (unanswered) {
    return [
      {
        kind: "hang",
        key: routeOf(unanswered),
        title: `${routeOf(unanswered)} hangs`,
        expected: `${unanswered.method} ${pathOf(unanswered.url)} is answered`,
        actual: `No answer in ${waited}`,
        log: lastLines(log),
      },
    ];
  }
  if (!stuck) return [];
  return [
    {
      kind: "hang",
      key: describeStep(step),
      title: stuck === "page" ? "The page freezes" : "A command hangs",
      expected: stuck === "page" ? "The page responds" : "The command ends",
      actual: stuck === "page" ? `No response in ${waited}` : `Still running after ${waited}`,
      log: lastLines(command ? command.stdout + command.stderr : log),
    },
  ];
};
