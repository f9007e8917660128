import { describeStep } from "../../../crds/step-text.ts";
import { shorten, truncate } from "../../../lib/text.ts";
import type { Failure } from "../../checks/failure.ts";
import { lastLines, pathOf } from "../../checks/normalise.ts";
import type { StepRecord } from "../../confirm/attempt.ts";
import { describeExit, textOf } from "../../supervisor/client.ts";
import { quoted } from "../model/quoted.ts";

export interface Sight extends StepRecord {
  failures: Failure[];
}

/** What steps showed, for a model. Only the last page is shown whole. */
export function describeSights(sights: Sight[]): string {
  const page = sights.findLast(({ view }) => view);
  const parts = sights.map(describeSight);
  if (page) parts.push(`The page at ${page.observation.page?.url}:\n${truncate(page.view?.structure ?? "", 6000)}`);
  return quoted("what the app did", parts.join("\n"), 14_000);
}

function describeSight({ observation, failures }: Sight): string {
  const { step, replies = [], exchanges = [], command, mail, calls, output } = observation;
  const requests = exchanges.filter(({ resourceType = "" }) => /^(document|fetch|xhr)$/.test(resourceType));
  const log = lastLines(textOf(output), failures.length > 0 ? 15 : 3);
  const lines = [
    ...failures.map(
      ({ title, expected, actual }) => `FAILED: ${title}. Expected: ${expected}. Actual: ${shorten(actual, 400)}`,
    ),
    ...replies.map((reply) => (reply ? `${reply.status} ${truncate(reply.text, 1500)}` : "no reply")),
    ...requests.slice(0, 8).map(({ method, url, result }) => `${method} ${pathOf(url)}: ${result}`),
    command &&
      `it ${command.exit ? describeExit(command.exit) : "did not end"}: ${truncate(command.stdout + command.stderr, 3000)}`,
    mail?.message && `mail "${mail.message.subject}": ${truncate(mail.message.text, 1000)}`,
    ...calls
      .filter(({ request }) => request)
      .slice(0, 8)
      .map(
        ({ host, request, outcome, detail = "" }) =>
          `outside call, ${outcome}: ${host} ${request} ${shorten(detail, 200)}`,
      ),
    log && `log: ${truncate(log, 1500)}`,
  ];
  return [shorten(describeStep(step), 200), ...lines.filter(Boolean)].join("\n  ");
}
