import { printable } from "../../lib/text.ts";
import type { Observation } from "../session/observation.ts";
import { showsStack } from "./crash.ts";
import type { Check, Failure } from "./failure.ts";
import { normaliseError } from "./normalise.ts";
import { followsLack } from "./outside-lack.ts";

/** What only a runtime says, and only of a mistake in the program. Apps often log the message without its type. */
const mistake = new RegExp(
  [
    String.raw`\b(ReferenceError|NameError|UnboundLocalError): `,
    String.raw`(?<!\b[A-Z_]{4,64})(?<=[\w$']) is not defined\b`,
    String.raw`[\w$)\]] is not (a function|a constructor|iterable)\b`,
    "Cannot (read|set) properties of (undefined|null)",
    "Cannot destructure property|Cannot access '[^']{1,64}' before initialization|Assignment to constant variable",
    String.raw`object (has no attribute|is not (subscriptable|callable|iterable))|unsupported operand type\(s\)`,
    String.raw`\(\) (missing \d+ required|got an unexpected keyword|takes \d+ positional)`,
    "runtime error: (invalid memory address|index out of range|slice bounds)|assignment to entry in nil map",
  ].join("|"),
);

/** Apps throw these on purpose too, to refuse input, so they count only where nothing was refused. */
const typed = /\b(TypeError|SyntaxError|AttributeError)( \[\w+\])?: /;
/** How fetch reports the network, and JSON.parse a reply that the network spoilt. */
const outside = /fetch failed|Failed to fetch|NetworkError|Load failed|network error|terminated/i;

/** A programming error that the app caught and only logged. One that got out is a crash, a 5xx or a page error. */
export const loggedError: Check = (observation) => {
  const { step, log, console = [], command, exchanges = [], pageErrors = [] } = observation;
  const isTelling = tellingLines(observation);
  const hasEscaped = exchanges.some(({ result }) => typeof result !== "number" || result >= 500);
  const hasDied = Boolean(command?.exit?.code) && showsStack(command?.stderr ?? "");
  const inBrowser = console
    .filter(({ level, text }) => level !== "debug" && !pageErrors.some(({ message }) => text.includes(message)))
    .filter((line) => !followsLack({ ...line, message: line.text }))
    .map(({ text }) => text);
  const sources: [string, string][] = [
    ["The server", hasEscaped ? "" : log],
    ["A command", ("run" in step && step.tests) || hasDied ? "" : (command?.stderr ?? "")],
    ...inBrowser.map((text): [string, string] => ["The page", text]),
  ];
  return sources.flatMap(([who, text]) => firstError(who, text, isTelling));
};

function tellingLines({ step, exchanges = [], command, calls }: Observation): (line: string) => boolean {
  const wasRefused =
    exchanges.some(({ result, url }) => typeof result === "number" && result >= 400 && !url.endsWith("favicon.ico")) ||
    Boolean(command?.exit?.code) ||
    calls.some(({ status = 0 }) => status >= 400);
  const isTelling = (line: string) => mistake.test(line) || (!wasRefused && typed.test(line) && !outside.test(line));
  return (line) => isTelling(line) && !(wasRefused && "run" in step && isAboutInput(line, step.run));
}

/** A program that evaluates an argument, such as a query, passes on what the runtime says of it. */
function isAboutInput(line: string, command: string): boolean {
  const [, undefinedName, attribute] = /(\w{1,64})'? is not defined|has no attribute '(\w{1,64})'/.exec(line) ?? [];
  const operands = command.split(/\s+/).filter((word) => !word.startsWith("-"));
  return operands.flatMap((word) => word.split(/\W+/)).includes(undefinedName ?? attribute ?? " ");
}

function firstError(who: string, text: string, isTelling: (line: string) => boolean): Failure[] {
  const lines = printable(text.slice(-50_000))
    .split("\n")
    .map((line) => line.slice(0, 1000));
  const at = lines.findIndex(isTelling);
  const line = lines[at];
  if (line === undefined) return [];
  // Without the logger's own prefix, which may hold a time and may be reworded.
  const start = line.search(/\b\w*Error( \[\w+\])?: /);
  const error = (start >= 0 ? line.slice(start) : line.replace(/^.*: (?=.{12})/, "")).split("\\n")[0]?.trim() ?? "";
  return [
    {
      kind: "logged-error",
      key: normaliseError(error.replace(/^\w*Error( \[\w+\])?: /, "")),
      title: `${who} catches and logs ${error}`,
      expected: "No programming error in the log",
      actual: line.trim(),
      log: lines.slice(Math.max(0, at - 8), at + 8).join("\n"),
      error,
      stack: lines
        .slice(Math.max(0, at - 100), at + 50)
        .join("\n")
        .replaceAll("\\n", "\n"),
    },
  ];
}
