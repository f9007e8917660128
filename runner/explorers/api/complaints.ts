import { isMap } from "../../../crds/lenient-read.ts";
import type { Answer } from "./answer.ts";
import { leavesOf, valueAt } from "./json.ts";
import { captures } from "./routes/syntax.ts";

/** What a refusal says about one input. */
export interface Complaint {
  /** From the top of the body, or of the query. */
  path: string[];
  text: string;
  isOfQuery?: boolean;
}

const envelope =
  /^(error|errors|message|messages|msg|detail|details|code|status|statusCode|type|issues|reason|stack|formErrors|non_field_errors|success|ok|)$/;
const filler =
  /^(a|an|the|is|are|and|or|be|body|field|fields|value|request|json|input|data|valid|invalid|missing|required|error|parameter|parameters|param|query|property|string|number|it|you|each|all|both|one|least|at|of|non|empty|array|object|this|have|length)$/i;
const naming = [
  /required property ['"](\w+)/g,
  /Field validation for '(\w+)'/g,
  /struct field \w*\.(\w+)/g,
  /unknown (?:field|key|property):? \W{0,2}(\w+)/gi,
  /((?:[\w.]+\W{0,2}(?:, | and |, and )\W{0,2}){0,8}[\w.]+)\W{0,2} (?:(?:query )?(?:param\w*|field|array|length) )?(?:is |are |must|should|cannot|can't|needs|required|has to)/g,
  /(?:missing|invalid|required|provide|bad|unknown|unsupported|need|expected)(?: required| an?| valid)?(?: (?:fields?|param\w*|keys?))?:? \W{0,2}((?:\w+\W{0,2}(?:, | and | or )\W{0,2}){0,8}\w+)/gi,
];

/** Reads the errors of zod, pydantic, ajv, Joi, Django, Go's validator, and sentences such as "title is required". */
export function complaintsIn({ json, text, isPage }: Answer): Complaint[] {
  if (json === undefined) return isPage ? [] : fromSentence(text);
  const leaves = leavesOf(json).slice(0, 200);
  const holders = new Set(leaves.map(({ path }) => valueAt(json, path.slice(0, -1))));
  const located = [...holders].flatMap((holder) => (isMap(holder) ? (fromIssue(holder) ?? []) : []));
  if (located.length > 0) return located;
  return leaves.flatMap(({ key, value }) => {
    if (typeof value !== "string") return [];
    if (/^(missing|required|fields?)$/.test(key) && /^\w+$/.test(value)) return [{ path: [value], text: "required" }];
    return envelope.test(key) ? fromSentence(value) : [{ path: [key], text: value }];
  });
}

function fromIssue(issue: Record<string, unknown>): Complaint | undefined {
  const place = issue.loc ?? issue.path ?? issue.field ?? issue.param ?? issue.property;
  const parts = (
    Array.isArray(place) ? place : typeof place === "string" && !place.startsWith("/") ? place.split(".") : []
  ).map(String);
  const path = parts.filter((part, index) => index > 0 || !/^(body|query)$/.test(part)).slice(0, 5);
  const { input: _input, value: _value, url: _url, loc: _loc, path: _path, received: _received, ...said } = issue;
  const text = Object.values(said)
    .map((part) => (typeof part === "string" ? part : JSON.stringify(part)))
    .join(". ");
  return path.length > 0 ? { path, text: text.slice(0, 600), isOfQuery: parts[0] === "query" } : undefined;
}

function fromSentence(message: string): Complaint[] {
  return message
    .slice(0, 1000)
    .split(/[;\n]/)
    .flatMap((text) => {
      const names = naming
        .flatMap((pattern) => captures(text, pattern))
        .flatMap((found) => found.match(/[A-Za-z_][\w.]*/g) ?? []);
      return [...new Set(names)]
        .filter((name) => !filler.test(name))
        .map((name) => ({ path: name.split(".").filter(Boolean), text }));
    });
}
