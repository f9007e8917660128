import { distance } from "fastest-levenshtein";
import type { MailStep, PageExpectation, ParallelStep, RequestStep, RunStep } from "../../crds/step.ts";
import { describePageExpectation, describeStep } from "../../crds/step-text.ts";
import { parseJson } from "../../lib/json.ts";
import { oneLine } from "../../lib/text.ts";
import { unmetPart } from "../session/browser/page-state.ts";
import type { Observation, PageState, Reply } from "../session/observation.ts";
import { savedValue } from "../session/variables.ts";
import { describeExit } from "../supervisor/client.ts";
import type { Check } from "./failure.ts";
import { findMismatch } from "./json-subset.ts";
import { ofMail } from "./mail-expectation.ts";
import { lastLines, pathOf } from "./normalise.ts";
import { excerpt, show, type Unmet } from "./unmet.ts";

/** No part of a failure's key, so that they can be shrunk. */
const inputKeys = ["json", "form", "body", "headers", "stdin"];

export const brokenExpectation: Check = (observation) => {
  const { step, blocked, log, command } = observation;
  const unmet = blocked
    ? { part: "blocked", expected: `The step can be done: ${describeStep(step)}`, actual: blocked }
    : findUnmet(observation);
  if (!unmet) return [];
  const { part, expected, actual } = unmet;
  return [
    {
      kind: "broken-expectation",
      key: `${JSON.stringify(step, (name, value) => (inputKeys.includes(name) ? undefined : value))} ${part}`,
      title: blocked ? "A step cannot be done" : "An expectation is not met",
      expected,
      actual,
      log: lastLines(command?.stderr || log, 10),
      blocked: blocked !== undefined,
    },
  ];
};

function findUnmet({ resolved: step, replies = [], command, mail, page }: Observation): Unmet | undefined {
  const ofRequest = (request: RequestStep, reply: Reply | undefined) =>
    reply && (ofReply(request, reply) ?? ofSave(request, { reply }));
  if ("request" in step) return ofRequest(step, replies[0]);
  if ("run" in step) return command && (ofCommand(step, command) ?? ofSave(step, { command }));
  if ("mail" in step) return mail && (ofMail(step, mail) ?? ofSave(step, { mail }));
  if ("parallel" in step) {
    return (
      ofStatuses(step, replies) ??
      step.parallel.map((request, index) => ofRequest(request, replies[index])).find(Boolean)
    );
  }
  return "expect" in step && page ? ofPage(step.expect, page) : undefined;
}

function ofStatuses({ expect }: ParallelStep, replies: (Reply | undefined)[]): Unmet | undefined {
  if (!expect) return undefined;
  const [wanted, got] = [expect.statuses, replies.map((reply) => reply?.status ?? "none")].map((list) =>
    list.toSorted().join(", "),
  );
  return wanted === got
    ? undefined
    : { part: "statuses", expected: `The statuses are ${wanted}`, actual: `They are ${got}` };
}

function ofReply({ expect = {} }: RequestStep, { status, text, truncated }: Reply): Unmet | undefined {
  const body = `the body is ${excerpt(text)}${truncated ? " (cut short: it did not end)" : ""}`;
  if (expect.status !== undefined && status !== expect.status) {
    return { part: `status ${status}`, expected: `Status ${expect.status}`, actual: `Status ${status}, and ${body}` };
  }
  if (expect.text !== undefined && !text.includes(expect.text)) {
    return {
      part: "text",
      expected: `The body contains ${show(expect.text)}`,
      actual: `Status ${status}, and ${body}`,
    };
  }
  if (expect.noText !== undefined && text.includes(expect.noText)) {
    return {
      part: "noText",
      expected: `The body does not contain ${show(expect.noText)}`,
      actual: `Status ${status}, and ${body}`,
    };
  }
  if (!("json" in expect)) return undefined;
  const json = parseJson(text);
  if (json === undefined)
    return { part: "json", expected: `JSON with ${show(expect.json)}`, actual: `Not JSON: ${body}` };
  const mismatch = findMismatch(expect.json, json);
  if (!mismatch) return undefined;
  const { path, expected, actual } = mismatch;
  return {
    part: path,
    expected: `${path} is ${show(expected)}`,
    actual: `${path} is ${show(actual)} (status ${status})`,
  };
}

function ofCommand({ expect = {}, tests }: RunStep, command: NonNullable<Observation["command"]>): Unmet | undefined {
  const { exitCode = 0 } = expect;
  if (!command.exit || tests) return undefined;
  if (exitCode !== "any" && command.exit.code !== exitCode) {
    const actual = `It ${describeExit(command.exit)}, and its output is ${excerpt(command.stderr || command.stdout)}`;
    return { part: `exit ${command.exit.code}`, expected: `It exits with code ${exitCode}`, actual };
  }
  const stream = (["stdout", "stderr"] as const).find((name) => !command[name].includes(expect[name] ?? ""));
  return (
    stream && {
      part: stream,
      expected: `${stream} contains ${show(expect[stream])}`,
      actual: `${stream} is ${excerpt(command[stream])}`,
    }
  );
}

function ofSave(
  { save = {} }: RequestStep | RunStep | MailStep,
  result: Parameters<typeof savedValue>[1],
): Unmet | undefined {
  const source = Object.values(save).find((item) => savedValue(item, result) === undefined);
  const output = result.reply?.text ?? result.command?.stdout ?? result.mail?.message?.text ?? "";
  return source === undefined
    ? undefined
    : {
        part: `save ${source}`,
        expected: `There is a ${source} to save`,
        actual: `There is none: the output is ${excerpt(output)}`,
      };
}

function ofPage(expectation: PageExpectation, page: PageState): Unmet | undefined {
  const part = unmetPart(expectation, page);
  if (!part) return undefined;
  const wanted = expectation[part] ?? "";
  const expected = describePageExpectation({ [part]: expectation[part] }).replace(/^t/, "T");
  const path = pathOf(page.url);
  if (part === "url") return { part, expected, actual: `The address is ${path}` };
  if (part === "effect") return { part, expected, actual: "It did not" };
  if (part === "value") return { part, expected, actual: `What they hold at ${path} is ${excerpt(page.values ?? "")}` };
  if (part === "download") {
    const names = page.downloads?.map(show).join(", ");
    return { part, expected, actual: names ? `It has downloaded only ${names}` : "Nothing was downloaded" };
  }
  const near = nearestLine(wanted, page.text);
  if (part === "noText") return { part, expected, actual: `${path} shows ${show(near ?? wanted)}` };
  const instead = near ? `the nearest text is ${show(near)}` : `its text is ${excerpt(page.text)}`;
  return { part, expected, actual: `${path} does not show it; ${instead}` };
}

/** The line that holds the run of words most like `wanted`, if any is alike. */
function nearestLine(wanted: string, text: string): string | undefined {
  const target = wanted.toLowerCase().slice(0, 200);
  const length = target.split(/\s+/).length;
  let best = { line: undefined as string | undefined, distance: target.length * 0.5 };
  for (const line of text.slice(0, 100_000).split("\n")) {
    const words = line.toLowerCase().split(/\s+/);
    for (let start = 0; start < words.length; start += 1) {
      const apart = distance(
        target,
        words
          .slice(start, start + length)
          .join(" ")
          .slice(0, 400),
      );
      if (apart < best.distance) best = { line: oneLine(line), distance: apart };
    }
  }
  return best.line;
}
