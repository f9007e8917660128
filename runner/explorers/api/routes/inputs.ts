import { paramsOf, type Route } from "../route.ts";
import { type Fields, mergeFields } from "../shape.ts";
import { modelFields, signatureInputs } from "./models.ts";
import { argumentsAt, captures, literalsIn } from "./syntax.ts";
import { shapeFromUse } from "./usage.ts";

const bodySource = String.raw`\b(?:body|payload|request\.(?:json|data|form|POST)|get_json\([^()]{0,40}\)|(?:req|request)\.(?:json|formData|parseBody)\(\))`;
const querySource = String.raw`\b(?:(?:req|request|ctx|url|parsed\w{0,9})\.query|(?<![.\w])query(?=\.get\(|\[|;)|query_params|searchParams|request\.(?:args|GET)|Query\(\)|req\.query\(\))`;
const headerSource = String.raw`\b(?:(?:req|request|ctx|self)\.headers|r\.Header)`;

const bodyOrigin =
  /\bbody\b|Body\(|[jJ]son\w*\((?:req|request|self|\)|silent|force)|json\.loads|JSON\.parse|request\.(json|data|form|POST)\b|formData\(/;
const queryOrigin =
  /(req|request|ctx|url|parsed\w*|\))\.query\b(?!\()|searchParams|parse_qs|request\.(args|GET)|URL\.Query\(\)/;

const notFields =
  /^(length|get|getAll|getlist|has|items|keys|values|entries|append|push|toString|trim|then|constructor|__proto__|prototype)$/;
const setByClient = /^(host|cookie|authorization|content-\w+|connection|transfer-encoding|upgrade|expect|keep-alive)$/;

/** The body fields, query parameters and headers that a handler reads. */
export function inputsOf(code: string, path: string): Pick<Route, "query" | "headers" | "body" | "isForm" | "params"> {
  const shaped = (names: string[]): Fields =>
    Object.fromEntries(names.filter((name) => !notFields.test(name)).map((name) => [name, shapeFromUse(name, code)]));
  const signature = signatureInputs(code, paramsOf(path));
  const body = [
    ...readFrom(withAliases(bodySource, bodyOrigin, code), code),
    ...captures(code, /\b(?:(?:Post)?FormValue|PostForm|add_argument)\(["']([\w-]+)/g),
  ];
  const query = [
    ...readFrom(withAliases(querySource, queryOrigin, code), code),
    ...captures(code, /\b(?:req\.query|c\.Query|DefaultQuery|QueryParam|FormValue)\(["']([\w-]+)["']/g),
  ];
  const headers = [
    ...readFrom(headerSource, code),
    ...captures(code, /\b(?:req\.(?:get|header)|ctx\.get|GetHeader)\(["']([\w-]+)["']/g),
  ].map((name) => name.toLowerCase());
  const read = shaped(body);
  // Some APIs take a record in an envelope that is named after it: `{"article": {"title": …}}`.
  const [sole, ...others] = Object.keys(read);
  if (
    sole &&
    others.length === 0 &&
    !read[sole]?.type &&
    /^\w+$/.test(sole) &&
    (sole === "user" || path.includes(`/${sole}s`))
  ) {
    const inner = shaped(readFrom(String.raw`\b${sole}(?:Payload|Data|Input)?`, code).filter((name) => name !== "id"));
    if (Object.keys(inner).length > 0 || sole === "user") read[sole] = { type: "object", properties: inner };
  }
  const properties = mergeFields(mergeFields(signature.form, modelFields(code)), read);
  return {
    params: mergeFields(signature.params, shaped(paramsOf(path))),
    query: mergeFields(signature.query, shaped(query)),
    headers: mergeFields(signature.headers, shaped(headers.filter((name) => !setByClient.test(name)))),
    body: Object.keys(properties).length > 0 ? { type: "object", properties } : undefined,
    isForm:
      /request\.(form|POST)\b|FormValue\(|PostForm|\bForm\(|formData\(|PasswordRequestForm/.test(code) || undefined,
  };
}

/** `source`, or a variable that was given the whole of it, as in `data = request.get_json()`. */
function withAliases(source: string, origin: RegExp, code: string): string {
  const aliases = [...code.matchAll(/\b(\w+) :?= ([^\n;]{1,120})/g)]
    .filter(
      ([, , value = ""]) =>
        origin.test(value) && !/(body|query|json|form|args)\??(\.(?!loads)\w+|\[)|\.[gG]et\(/.test(value),
    )
    .map(([, name]) => name);
  // A helper that checks the body has its own name for it.
  const checked =
    origin === bodyOrigin
      ? captures(code, /\b(?:def|function) (?:valid|parse|check|clean)\w*\((?:self, )?(?!self\b|handler\b)(\w+)/g)
      : [];
  return `(?:${[source, ...[...new Set([...aliases, ...checked])].slice(0, 10).map((name) => `\\b${name}`)].join("|")})`;
}

function readFrom(source: string, code: string): string[] {
  const find = (pattern: string) => captures(code, new RegExp(pattern, "g"));
  const destructured = [
    ...code.matchAll(
      new RegExp(String.raw`\}(?:: [\w<>]{1,60})? = \(?(?:await )?[\w.(]{0,30}?${source}(?![\w.])`, "g"),
    ),
  ]
    .slice(0, 20)
    .map(({ index }) => code.slice(Math.max(0, index - 600), index + 1).replaceAll("{}", "[]"))
    .flatMap((pattern) => argumentsAt(pattern, pattern.lastIndexOf("{")).parts)
    .flatMap((part) => /^\w+/.exec(part) ?? []);
  const looped = new RegExp(String.raw`${source}(?:\[\w+\]|\.get\(\w+[,)])| in ${source}`).test(code)
    ? find(
        String.raw`(?:\bfor [^\n]{1,30} (?:of|in) |(?:fields|FIELDS|required|REQUIRED|allowed)\w* = )([[(][^\])]{1,300})`,
      ).flatMap(literalsIn)
    : [];
  return [
    ...destructured,
    ...find(String.raw`${source}\??\.([A-Za-z_]\w*)\b(?!\()`),
    ...find(String.raw`${source}(?:\??\.(?:[gG]et|getAll|getlist|has|pop)\(|(?:\?\.)?\[)["']([\w-]+)["']`),
    ...find(String.raw`["'](\w+)["'] (?:not )?in ${source}\b`),
    ...looped.filter((name) => /^\w+$/.test(name)),
  ];
}
