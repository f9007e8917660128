import { inTurns } from "../../../../lib/lists.ts";
import type { Random } from "../../random.ts";
import { type Call, isVariable, withHeaders, withOption } from "../call.ts";
import { type Path, valueAt, withValue } from "../json.ts";
import { harmlessValues } from "../manners.ts";
import { paramsOf, type Route } from "../route.ts";
import { sampleOf } from "../samples.ts";
import type { Shape } from "../shape.ts";
import { isAuthHeader } from "../tokens.ts";
import { oddIds, oddTexts, oddValues } from "./odd-values.ts";
import { pairsOf } from "./pairs.ts";
import { ofBody, ofProtocol } from "./protocol.ts";
import type { Variation } from "./variation.ts";

const maxFields = 25;
const usualOptions = ["limit", "page", "offset", "sort", "q"];

/** All that is to be tried on a route. Each input gets its likeliest variation before any gets its second. */
export function variationsOf(valid: Call, random: Random): Variation[] {
  const { route } = valid;
  const groups = [
    ...placesIn(route.body ?? {}, valid.body)
      .slice(0, maxFields)
      .map(([path, shape]) => ofField(route, path, shape, valueAt(valid.body, path))),
    ...paramsOf(route.path).map((name) => ofParam(name, route.params[name] ?? {})),
    ...ofQuery(route, random),
    ...ofOwnHeaders(route),
    pairsOf(route),
    valid.body === undefined ? [] : ofBody(valid),
    ofProtocol(route),
  ];
  return inTurns(groups);
}

function placesIn(shape: Shape, value: unknown, path: Path = []): [Path, Shape][] {
  if (typeof value !== "object" || value === null || path.length > 3) return [];
  const children: [string | number, Shape][] = Array.isArray(value)
    ? [[0, shape.items ?? {}]]
    : Object.keys(value).map((key) => [key, shape.properties?.[key] ?? {}]);
  return children.flatMap(([key, child]): [Path, Shape][] => [
    [[...path, key], child],
    ...placesIn(child, valueAt(value, [key]), [...path, key]),
  ]);
}

function ofField(route: Route, path: Path, shape: Shape, valid: unknown): Variation[] {
  const name = path.join(".");
  const values = isVariable(valid)
    ? [undefined, null, 999_999, "not-an-id", 0, "", {}, 2 ** 63]
    : (harmlessValues(route, String(path.at(-1))) ?? oddValues(name, shape, valid));
  return values.map((value) => ({
    name: value === undefined ? `without ${name}` : `with an odd ${name}`,
    // A multipart form holds only text, and a route whose file is optional takes JSON too.
    apply: (call) => ({
      ...call,
      body: withValue(call.body, path, value),
      ...(typeof value === "object" && { files: undefined }),
    }),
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
  const groups = Object.entries(route.query)
    .slice(0, maxFields)
    .map(([name, shape]) => {
      const valid = [sampleOf(name, shape, random)].flat()[0];
      const lists = harmlessValues(route, name)?.map((value) => [String(value)]) ?? [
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
  const unseen = route.method === "GET" && route.code.head === undefined && !route.isSpecified ? usualOptions : [];
  const withAll = (names: string[], value: string): Variation => ({
    name: "with odd options",
    apply: (call) => names.reduce((varied, name) => withOption(varied, name, value), call),
  });
  const known = Object.keys(route.query).filter((name) => !harmlessValues(route, name));
  const sets = [known, unseen].filter(({ length }) => length > 1);
  return [...groups, sets.flatMap((names) => ["1", "0", "-1", "text", ""].map((value) => withAll(names, value)))];
}

function ofOwnHeaders(route: Route): Variation[][] {
  const { headers } = route;
  const names = Object.keys(headers).filter(
    (name) => /^[\w-]+$/.test(name) && !isAuthHeader(name) && !harmlessValues(route, name),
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
