import { isMap } from "../../../crds/lenient-read.ts";
import { parseJson } from "../../../lib/json.ts";

/** What Docker, Google Cloud and log shippers call the line that they wrap. */
const wrapped = ["log", "textPayload", "message"];

/** The JSON documents and the lines of text in a file, whichever it has. */
export function* recordsIn(text: string): Generator<unknown> {
  const whole = parseJson(text);
  if (typeof whole === "object" && whole) return yield* [whole].flat();
  // Indented documents, one after another, as jq prints them.
  const isIndented = /^\s*[{[][ \t]*[\r\n]/.test(text);
  for (const piece of isIndented ? text.split(/(?<=[\r\n][}\]])\s*(?=[{[])/) : linesIn(text)) {
    const trimmed = piece.trim();
    if (trimmed) yield* [documentIn(trimmed) ?? trimmed].flat();
  }
}

function* linesIn(text: string): Generator<string> {
  for (const [line] of text.matchAll(/[^\r\n]+/g)) yield line;
}

/** kubectl and syslog put a prefix before it, and nginx escapes with \x unless it is told to write JSON. */
function documentIn(line: string): unknown {
  if (line.startsWith("[") && line.endsWith("]")) return parseJson(line);
  if (!line.endsWith("}") || !line.includes("{")) return undefined;
  const json = line.slice(line.indexOf("{"));
  const document = parseJson(json) ?? parseJson(json.replace(/\\x(?=[\dA-F]{2})/g, "\\u00"));
  // What is before it may be a line of an access log, which ends with a request's body.
  return line.slice(0, -json.length).includes(" HTTP/") ? undefined : document;
}

/** The line inside a wrapper's record. */
export function unwrapped(record: unknown): unknown {
  const line = wrapped.map((name) => isMap(record) && record[name]).find((value) => typeof value === "string");
  return line && (documentIn(line.trim()) ?? line.trim());
}
