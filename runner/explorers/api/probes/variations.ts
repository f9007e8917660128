import type { Random } from "../../random.ts";
import { type Call, isVariable, withHeaders, withOption } from "../call.ts";
import { type Path, valueAt, withValue } from "../json.ts";
import { isLeftAloneInput } from "../manners.ts";
import { paramsOf, type Route, type Shape } from "../route.ts";
import { sampleOf } from "../samples.ts";
import { isAuthHeader } from "../tokens.ts";
import { oddIds, oddTexts, oddValues } from "./odd-values.ts";
import { pairsOf } from "./pairs.ts";
import { ofBody, ofProtocol } from "./protocol.ts";
import type { Variation } from "./variation.ts";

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
    pairsOf(route),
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
