import { addressOf, type Call, withHeaders } from "../call.ts";
import { withValue } from "../json.ts";
import type { Route } from "../route.ts";
import type { Variation } from "./variation.ts";

/** Bodies that are odd as a whole. */
export function ofBody({ isForm, files }: Call): Variation[] {
  const json = "application/json";
  const raw = (name: string, rawBody: string, type = json): Variation => ({
    name,
    apply: (call) => withHeaders({ ...call, rawBody }, { "content-type": type }),
  });
  const whole = (name: string, body: unknown): Variation => ({ name, apply: (call) => ({ ...call, body }) });
  const type = isForm ? "application/x-www-form-urlencoded" : json;
  return [
    whole("with an empty object", {}),
    raw("with malformed JSON", '{"a":'),
    whole("with no body", undefined),
    {
      name: "with a charset",
      isOrdinary: !files,
      apply: (call) => withHeaders({ ...call, files: undefined }, { "content-type": `${type}; charset=utf-8` }),
    },
    whole("with null", null),
    whole("with a list", []),
    raw("with an empty body", ""),
    raw("with plain text", "text", "text/plain"),
    { name: "in the other encoding", apply: (call) => ({ ...call, isForm: !isForm, files: undefined }) },
    { name: "with an unknown field", apply: (call) => ({ ...call, body: withValue(call.body, ["unknown"], "text") }) },
    whole("with a string", "text"),
    whole("with a number", 7),
    raw("with a multipart body that has no boundary", "text", "multipart/form-data"),
  ];
}

/** What browsers, proxies and hasty people do to any request. */
export function ofProtocol({ method }: Route): Variation[] {
  const header = (name: string, value: string, isOrdinary = false): Variation => ({
    name: `with ${name}: ${value}`,
    isOrdinary,
    apply: (call) => withHeaders(call, { [name]: value }),
  });
  const address = (name: string, change: (address: string) => string): Variation => ({
    name,
    apply: (call) => ({ ...call, address: change(addressOf(call)) }),
  });
  const as = (other: string): Variation => ({
    name: `as ${other}`,
    apply: (call) => ({ ...call, method: other, body: undefined }),
  });
  const always = [
    header("accept", "application/json, text/plain, */*", true),
    header("origin", "https://example.com"),
    header("cookie", "a=%; b"),
  ];
  if (method !== "GET") return [...always, as("OPTIONS")];
  return [
    as("HEAD"),
    address(
      "with a last slash",
      (text) => text.replace(/\/?(\?|$)/, (found, mark) => (found.startsWith("/") ? mark : `/${mark}`)) || "/",
    ),
    ...always,
    header("accept", "text/html"),
    header("accept-encoding", "gzip, deflate, br", true),
    header("range", "bytes=0-3"),
    header("if-none-match", '"other"', true),
    header("accept-language", "de-CH, fr;q=0.8, *;q=0.1", true),
    address("with a malformed query", (text) => `${text}${text.includes("?") ? "&" : "?"}a=%&b[c]=1&b[d]`),
    address("with a letter percent-encoded", (text) =>
      text.replace(/(?<=^\/)[a-z]/, (letter) => `%${letter.charCodeAt(0).toString(16)}`),
    ),
    header("range", "bytes=-3"),
    header("range", "bytes=999999-"),
    header("if-modified-since", "yesterday"),
    header("accept", "application/xml"),
    header("accept", ""),
    as("OPTIONS"),
  ];
}
