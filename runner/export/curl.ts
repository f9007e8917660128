import { parseRequestLine, type RequestStep, type Step } from "../../crds/step.ts";
import { variablesIn } from "../../crds/variables.ts";
import { shellWord } from "../../lib/shell.ts";
import { resolveStep } from "../session/variables.ts";
import { followsRedirects } from "./request.ts";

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
  const { type, body = method === "POST" ? "" : undefined } = payloadOf(step);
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
  const isPiped = body !== undefined && invisible.test(body);
  const line = [
    "curl",
    method === "HEAD" ? "--head" : "-i",
    // curl would repeat a named method at the redirect's target, which a browser does not.
    ...(isImplied ? (followsRedirects(step) ? ["-L"] : []) : ["-X", method]),
    ...(/[[\]{}]/.test(href) ? ["--globoff"] : []),
    href,
    ...headers.flatMap((header) => ["-H", header]),
    ...(isPiped ? ["--data-binary", "@-"] : body === undefined ? [] : ["--data-raw", body]),
  ]
    .map(shellWord)
    .join(" ");
  return isPiped ? `printf %b ${shellWord(escapedForPrintf(body))} | ${line}` : line;
}

function payloadOf(step: RequestStep): { type?: string; body?: string } {
  if ("json" in step) return { type: "application/json", body: JSON.stringify(step.json) };
  if (step.form) return { type: "application/x-www-form-urlencoded", body: new URLSearchParams(step.form).toString() };
  return { body: step.body };
}

function escapedForPrintf(text: string): string {
  const octal = (character: string) =>
    [...Buffer.from(character)].map((byte) => `\\0${byte.toString(8).padStart(3, "0")}`).join("");
  return text.replaceAll("\\", "\\\\").replace(new RegExp(invisible, "gu"), octal);
}
