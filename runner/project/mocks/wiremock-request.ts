import { isMap } from "../../../crds/lenient-read.ts";
import type { Condition, Mock } from "../../../crds/mock.ts";
import { asText, parseJson } from "../../../lib/json.ts";
import { escapeRegExp } from "../../../lib/text.ts";
import { basicLogin } from "../../../lib/token.ts";
import { exactly, jsonConditions } from "./conditions.ts";
import { pathOfTemplate } from "./imported.ts";

type Node = Record<string, unknown>;
type Conditions = Record<string, Condition>;

export function unsupported(what: string): never {
  throw new Error(`${what} is not supported`);
}

const namedParts: Record<string, string> = {
  headers: "headers",
  queryParameters: "query",
  formParameters: "form",
  pathParameters: "params",
  cookies: "cookies",
};

/** A mapping's `request` as a rule's `when` and `with`. Throws at a matcher that no rule can say. */
export function matchOf({ method = "ANY", urlPath, urlPathTemplate, ...rest }: Node): Pick<Mock, "when" | "with"> {
  const conditions: Conditions = Object.assign(
    {},
    ...Object.entries(rest).map(([key, value]) => conditionsOf(key, value)),
  );
  const path = urlPath ?? urlPathTemplate;
  if (method !== "ANY") {
    const when = `${method} ${pathOfTemplate(String(path ?? String(rest.url ?? "/*").replace(/\?.*/, "")))}`;
    return { when, with: conditions };
  }
  const pieces = path === undefined ? undefined : String(path).split(/\{[^{}]*\}/);
  return { with: { ...(pieces && { path: { matches: pieces.map(escapeRegExp).join("[^/]+") } }), ...conditions } };
}

function conditionsOf(key: string, value: unknown): Conditions {
  if (key === "url") return { url: exactly(String(value)) };
  if (key === "urlPattern") return { url: { matches: String(value) } };
  if (key === "urlPathPattern") return { path: { matches: String(value) } };
  if (key === "bodyPatterns") return bodyConditions([value].flat().filter(isMap));
  if (!isMap(value)) return unsupported(key);
  if (key === "basicAuthCredentials" || key === "basicAuth")
    return { "headers.authorization": basicLogin(String(value.username), String(value.password)) };
  const part = Object.hasOwn(namedParts, key) ? namedParts[key] : unsupported(key);
  return Object.fromEntries(Object.entries(value).map(([name, matcher]) => [`${part}.${name}`, conditionOf(matcher)]));
}

function conditionOf(matcher: unknown): Condition {
  if (!isMap(matcher)) return unsupported(asText(matcher));
  if (matcher.absent) return { absent: true };
  return "equalTo" in matcher && !matcher.caseInsensitive
    ? exactly(asText(matcher.equalTo))
    : { matches: patternOf(matcher) };
}

/** A regular expression for the whole value. */
function patternOf(matcher: Node): string {
  const { equalTo, contains, doesNotContain, matches, doesNotMatch, and, or } = matcher;
  const literal = (value: unknown) => escapeRegExp(asText(value));
  const eachOf = (list: unknown[]) => list.filter(isMap).map(patternOf);
  if (equalTo !== undefined) return matcher.caseInsensitive ? inAnyCase(literal(equalTo)) : literal(equalTo);
  if (contains !== undefined) return `.*${literal(contains)}.*`;
  if (doesNotContain !== undefined) return `(?!.*${literal(doesNotContain)}).*`;
  if (matches !== undefined) return String(matches);
  if (doesNotMatch !== undefined) return `(?!(?:${doesNotMatch})$).*`;
  if (Array.isArray(or)) return eachOf(or).join("|");
  if (Array.isArray(and))
    return `${eachOf(and)
      .map((pattern) => `(?=(?:${pattern})$)`)
      .join("")}.*`;
  return unsupported(Object.keys(matcher).join(", "));
}

const inAnyCase = (pattern: string) =>
  pattern.replace(/[a-z]/gi, (one) => `[${one.toLowerCase()}${one.toUpperCase()}]`);

function bodyConditions(matchers: Node[]): Conditions {
  const ofText = matchers.filter((matcher) => !("equalToJson" in matcher || "matchesJsonPath" in matcher));
  const ofJson = matchers.map(({ equalToJson: json, matchesJsonPath: path }) => {
    if (path !== undefined) return jsonPathCondition(path);
    const value = typeof json === "string" ? (parseJson(json) ?? unsupported("equalToJson with no JSON")) : json;
    return value === undefined
      ? {}
      : jsonConditions(value, (text) => (text.startsWith("${json-unit.") ? "*" : exactly(text)));
  });
  return Object.assign(ofText.length > 0 ? { body: { matches: patternOf({ and: ofText }) } } : {}, ...ofJson);
}

/** Only a plain path, or a filter that compares one with a value. */
function jsonPathCondition(written: unknown): Conditions {
  const { expression, ...matcher } = isMap(written) ? written : { expression: written, matches: ".*" };
  const plain = String.raw`(?:\.[\w-]+|\[\d+\])*`;
  const filter = String.raw`\.?\[\?\(@(${plain}) ?== ?['"]?([^'"()&|]*)['"]?\)\]`;
  const [, path, inner, value] = new RegExp(String.raw`^\$(${plain})(?:${filter})?$`).exec(String(expression)) ?? [];
  if (path === undefined) return unsupported(`the JSON path ${expression}`);
  return { [`json${path}${inner ?? ""}`]: value === undefined ? conditionOf(matcher) : exactly(value) };
}
