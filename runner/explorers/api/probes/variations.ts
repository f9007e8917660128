import type { Random } from "../../random.ts";
import { addressOf, type Call, isVariable, withHeaders, withOption } from "../call.ts";
import { type Path, valueAt, withValue } from "../json.ts";
import { isLeftAloneInput } from "../manners.ts";
import { paramsOf, type Route, type Shape } from "../route.ts";
import { sampleOf } from "../samples.ts";
import { isAuthHeader } from "../tokens.ts";
import { oddIds, oddTexts, oddValues } from "./odd-values.ts";

/** One way to make a valid call odd. */
export interface Variation {
  /** Completes "send POST /notes". */
  name: string;
  apply(call: Call): Call;
  /** Ordinary clients do this, so the request is as valid as it was. */
  isOrdinary?: boolean;
  /** What it puts in the body. */
  value?: unknown;
}

const maxFields = 25;
const usualOptions: Record<string, Shape> = { limit: {}, page: {}, offset: {}, sort: {}, q: {} };

/** All that is to be tried on a route. Each input gets its likeliest variation before any gets its second. */
export function variationsOf(valid: Call, random: Random): Variation[] {
  const { route } = valid;
  const groups = [
    ...placesIn(route.body ?? {}, valid.body)
      .slice(0, maxFields)
      .map(([path, shape]) => ofField(path, shape, valueAt(valid.body, path))),
    ...paramsOf(route.path).map((name) => ofParam(name, route.params[name] ?? {})),
    ...ofQuery(route, random),
    ...ofOwnHeaders(route),
    valid.body === undefined ? [] : ofBody(valid),
    ofProtocol(route),
  ];
  const longest = Math.max(...groups.map(({ length }) => length));
  return Array.from({ length: longest }, (_, rank) => groups.flatMap((group) => group[rank] ?? [])).flat();
}

function placesIn(shape: Shape, value: unknown, path: Path = []): [Path, Shape][] {
  if (typeof value !== "object" || value === null || path.length > 3) return [];
  const children: [string | number, Shape][] = Array.isArray(value)
    ? [[0, shape.items ?? {}]]
    : Object.keys(value).map((key) => [key, shape.properties?.[key] ?? {}]);
  return children
    .filter(([key]) => !isLeftAloneInput(String(key)))
    .flatMap(([key, child]): [Path, Shape][] => [
      [[...path, key], child],
      ...placesIn(child, valueAt(value, [key]), [...path, key]),
    ]);
}

function ofField(path: Path, shape: Shape, valid: unknown): Variation[] {
  const name = path.join(".");
  const values = isVariable(valid)
    ? [undefined, null, 999_999, "not-an-id", 0, "", {}, 2 ** 63]
    : oddValues(name, shape, valid);
  return values.map((value) => ({
    name: value === undefined ? `without ${name}` : `with an odd ${name}`,
    apply: (call) => ({ ...call, body: withValue(call.body, path, value) }),
    value,
  }));
}

function ofParam(name: string, { enum: choices = [], minimum, maximum }: Shape): Variation[] {
  const stated = [...choices, minimum, maximum].flatMap((value) =>
    value === undefined ? [] : [encodeURIComponent(String(value))],
  );
  return [...stated, ...oddIds].map((id) => ({
    name: `with an odd ${name}`,
    apply: (call) => ({ ...call, params: { ...call.params, [name]: id } }),
  }));
}

function ofQuery(route: Route, random: Random): Variation[][] {
  const known = Object.entries(route.query).filter(([name]) => !isLeftAloneInput(name));
  const groups = known.slice(0, maxFields).map(([name, shape]) => {
    const valid = [sampleOf(name, shape, random)].flat()[0];
    const lists = [
      [String(valid), String(valid)],
      [],
      ...oddTexts(name, shape, valid).map((text) => [text]),
      [`${valid},${valid}`],
      [String(valid)],
    ];
    return lists.map(
      (values): Variation => ({ name: `with an odd ${name}`, apply: (call) => withOption(call, name, ...values) }),
    );
  });
  // Options are often read by code that we cannot tie to the route.
  const unseen =
    route.method === "GET" && route.code.head === undefined && !route.isSpecified ? Object.keys(usualOptions) : [];
  const withAll = (names: string[], value: string): Variation => ({
    name: "with odd options",
    apply: (call) => names.reduce((varied, name) => withOption(varied, name, value), call),
  });
  const sets = [known.map(([name]) => name), unseen].filter(({ length }) => length > 1);
  return [...groups, sets.flatMap((names) => ["1", "0", "-1", "text", ""].map((value) => withAll(names, value)))];
}

function ofOwnHeaders({ headers }: Route): Variation[][] {
  const names = Object.keys(headers).filter(
    (name) => /^[\w-]+$/.test(name) && !isAuthHeader(name) && !isLeftAloneInput(name),
  );
  return names.slice(0, 6).map((name) => {
    const stated = [headers[name]?.example, ...(headers[name]?.enum ?? [])]
      .filter((value) => value !== undefined)
      .map(String);
    const values = /host|origin|refer|url|forward/.test(name)
      ? ["example.com", "https://example.com", ""]
      : [...stated, "text", "", "0", "-1", "a, b;q=0.5", "é", "a".repeat(2000)];
    return values.map((value) => ({
      name: `with an odd ${name} header`,
      apply: (call) => withHeaders(call, { [name]: value }),
    }));
  });
}

function ofBody({ isForm }: Call): Variation[] {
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
      isOrdinary: true,
      apply: (call) => withHeaders(call, { "content-type": `${type}; charset=utf-8` }),
    },
    whole("with null", null),
    whole("with a list", []),
    raw("with an empty body", ""),
    raw("with plain text", "text", "text/plain"),
    { name: "in the other encoding", apply: (call) => ({ ...call, isForm: !isForm }) },
    { name: "with an unknown field", apply: (call) => ({ ...call, body: withValue(call.body, ["unknown"], "text") }) },
    whole("with a string", "text"),
    whole("with a number", 7),
    raw("with a multipart body that has no boundary", "text", "multipart/form-data"),
  ];
}

function ofProtocol({ method }: Route): Variation[] {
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
