import { describeStep } from "../../../crds/step-text.ts";
import { shorten, truncate } from "../../../lib/text.ts";
import type { Failure } from "../../checks/failure.ts";
import { lastLines, pathOf } from "../../checks/normalise.ts";
import type { StepRecord } from "../../confirm/attempt.ts";
import type { Reply } from "../../session/observation.ts";
import { describeExit, textOf } from "../../supervisor/client.ts";
import { quoted } from "../model/quoted.ts";

export interface Sight extends StepRecord {
  failures: Failure[];
}

/** In characters. The last step, the last page, and all earlier steps together each get this much. */
const room = 6000;
const tellingHeaders = ["location", "set-cookie", "content-type"];

export const sightsRoom = 4 * room;

export const describeSights = (sights: Sight[]): string => quoted("what the app did", tellSights(sights), sightsRoom);

/** What steps showed, not yet marked as data. The last step says most, so earlier ones cannot crowd it out. */
export function tellSights(sights: Sight[]): string {
  const page = sights.findLast(({ view }) => view);
  const share = Math.floor(room / sights.length);
  const parts = sights.map((sight) => truncate(describeSight(sight), sight === sights.at(-1) ? room : share));
  const url = page?.observation.page?.url;
  if (page) parts.push(`The page${url ? ` at ${url}` : ""}:\n${truncate(contentOf(page), room)}`);
  return parts.join("\n");
}

/** A step's page, replies or output, uncut. */
export function contentOf({ view, observation: { replies = [], command, mail } }: Sight): string {
  if (command) return command.stdout + command.stderr;
  return view?.structure ?? mail?.message?.text ?? replies.map((reply) => reply?.text).join("\n");
}

function describeReply({ status, headers, text }: Reply): string {
  const told = tellingHeaders.flatMap((name) => (headers[name] ? `${name}: ${shorten(headers[name], 200)}` : []));
  return `${status} (${told.join(", ")}) ${truncate(text, 1500)}`;
}

function describeSight({ observation, failures }: Sight): string {
  const { step, replies = [], exchanges = [], command, mail, calls, output } = observation;
  const requests = exchanges.filter(({ resourceType = "" }) => /^(document|fetch|xhr)$/.test(resourceType));
  const log = lastLines(textOf(output), failures.length > 0 ? 15 : 3);
  const lines = [
    ...failures.map(
      ({ title, expected, actual }) => `FAILED: ${title}. Expected: ${expected}. Actual: ${shorten(actual, 400)}`,
    ),
    ...replies.map((reply) => (reply ? describeReply(reply) : "no reply")),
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
