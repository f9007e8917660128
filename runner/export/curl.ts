import { isUtf8 } from "node:buffer";
import { parseRequestLine, type Step } from "../../crds/step.ts";
import { variablesIn } from "../../crds/variables.ts";
import { shellWord } from "../../lib/shell.ts";
import { followsRedirects, payloadOf } from "../session/request.ts";
import { resolveStep } from "../session/variables.ts";

/** Characters that would not survive being shown on one line and copied. */
const invisible = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/u;
/** Narrower than HTTP needs it to be: curl would take a leading @ for a file to read. */
const headerName = /^[\w!#$%&'*+.^`|~-]+$/;

/** One line for a POSIX shell, where the steps are a single request that needs nothing from an earlier one. */
export function curlLine(steps: Step[], origin: string): string | undefined {
  const [written, ...others] = steps;
  if (!written || others.length > 0 || variablesIn(written).length > 0) return undefined;
  const step = resolveStep(written, new Map());
  if (!("request" in step)) return undefined;

  const { method, path } = parseRequestLine(step.request);
  const url = /^https?:\/\//i.test(path) ? path : `${origin}${path.startsWith("/") ? "" : "/"}${path}`;
  const { type, body = method === "POST" ? Buffer.alloc(0) : undefined } = payloadOf(step);
  const own = Object.entries(step.headers ?? {});
  const isSendable = own.every(([name, value]) => headerName.test(name) && !invisible.test(value));
  if (!URL.canParse(url) || !isSendable || (method === "HEAD" && body !== undefined)) return undefined;

  const { href } = new URL(url);
  const headers = own.map(([name, value]) => (value.trim() === "" ? `${name};` : `${name}: ${value}`));
  // With no value, this keeps curl from calling a plain body a form.
  if (body !== undefined && !own.some(([name]) => name.toLowerCase() === "content-type")) {
    headers.unshift(type ? `content-type: ${type}` : "content-type:");
  }
  const isImplied = method === "HEAD" || method === (body === undefined ? "GET" : "POST");
  const isPiped = body !== undefined && (!isUtf8(body) || invisible.test(body.toString()));
  const line = [
    "curl",
    method === "HEAD" ? "--head" : "-i",
    // curl would repeat a named method at the redirect's target, which a browser does not.
    ...(isImplied ? (followsRedirects(step) ? ["-L"] : []) : ["-X", method]),
    ...(/[[\]{}]/.test(href) ? ["--globoff"] : []),
    href,
    ...headers.flatMap((header) => ["-H", header]),
    ...(isPiped ? ["--data-binary", "@-"] : body === undefined ? [] : ["--data-raw", body.toString()]),
  ]
    .map(shellWord)
    .join(" ");
  return isPiped ? `printf %b ${shellWord(escapedForPrintf(body))} | ${line}` : line;
}

function escapedForPrintf(bytes: Buffer): string {
  const octal = (byte: string) => `\\0${byte.charCodeAt(0).toString(8).padStart(3, "0")}`;
  return bytes
    .toString("latin1")
    .replaceAll("\\", "\\\\")
    .replace(/[^ -~]/g, octal);
}
