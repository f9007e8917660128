import { parseJson } from "../../../../lib/json.ts";
import { type Example, type Route, takesBody } from "../route.ts";
import { mergeShapes } from "../shape.ts";
import { routeFromExample } from "./examples.ts";
import { argumentsAt, captures } from "./syntax.ts";
import { kindsIn } from "./uploads.ts";

const ownOrigin = /^(?:(?:https?:\/\/)?(?:localhost|127\.0\.0\.1|0\.0\.0\.0)(?::[\w${}]+)?|\$\{?\w+\}?|:\d+)(?=\/)/;
const mention =
  /\b(GET|POST|PUT|PATCH|DELETE)\b[ \t`*|]{1,20}(?:https?:\/\/localhost(?::\d+)?)?(\/[^\s`*)"',]{0,200})(.*)/g;
const reversedRow = /^\|[ `]{0,9}(\/[^\s`|]{0,200})[ `]{0,40}\|[ `*]{0,9}(GET|POST|PUT|PATCH|DELETE)\b(.*)/gm;

/** The requests that a page of docs gives: curl lines, rows of tables, and mentions such as "GET /notes". */
export function documentedRoutes(page: string, isDocumented: boolean): Route[] {
  const text = page.replace(/\\\n/g, " ");
  const commands = [...text.matchAll(/\bcurl /g)]
    .slice(0, 200)
    .flatMap(({ index }) => fromCurl(text.slice(index, index + 4000), isDocumented) ?? []);
  const mentions = [
    ...[...text.matchAll(mention)].map(([, method = "", address = "", rest = ""]) => ({ method, address, rest })),
    ...[...text.matchAll(reversedRow)].map(([, address = "", method = "", rest = ""]) => ({ method, address, rest })),
  ];
  return [...commands, ...mentions.slice(0, 500).map((one) => fromMention(one, isDocumented))];
}

function fromMention({ method, address, rest }: Record<"method" | "address" | "rest", string>, isDocumented: boolean) {
  const options = captures(rest, /[`?&](\w+=[\w|-]*)/g).filter(() => method === "GET");
  const tidy = address.replaceAll("\\|", "|").replace(/\[\?.*|[.:;|]$/, "");
  const route = routeFromExample(method, { address: tidy, isDocumented });
  route.query = {
    ...routeFromExample(method, { address: `/?${options.join("&")}`, isDocumented }).query,
    ...route.query,
  };
  if (!takesBody(route)) return method === "GET" ? route : { ...route, examples: [] };

  const open = rest.indexOf("{");
  const { parts, end } = open < 0 ? { parts: [], end: 0 } : argumentsAt(rest, open);
  const names = parts.flatMap((part) => /^["']?(\w+)/.exec(part)?.[1] ?? []);
  const named = { properties: Object.fromEntries(names.map((name) => [name, {}])) };
  const { body } = routeFromExample(method, { address: tidy, json: parseJson(rest.slice(open, end)), isDocumented });
  return { ...route, examples: [], body: mergeShapes(body, names.length > 0 ? named : undefined) };
}

function fromCurl(command: string, isDocumented: boolean): Route | undefined {
  const words = shellWords(command).flatMap((word) => /^(-[XF])(.+)/s.exec(word)?.slice(1) ?? word);
  const valuesOf = (option: RegExp) => words.filter((_, index) => option.test(words[index - 1] ?? ""));
  const address = words.find((word) => ownOrigin.test(word))?.replace(ownOrigin, "");
  const data = valuesOf(/^(-d|--data(-\w+)?|--json)$/).join("&");
  if (!address || data.startsWith("@") || words.includes("-T")) return undefined;
  const [stated] = valuesOf(/^(-[a-z]*X|--request)$/);
  const parts = valuesOf(/^(-[a-z]*F|--form)$/);
  if (parts.length > 0) return fromMultipart(stated ?? "POST", address, parts);

  const headers = Object.fromEntries(
    valuesOf(/^(-H|--header)$/)
      .map((header) => header.split(/: ?(.*)/))
      .filter(([name = "", value = ""]) => /^(?!host$)[\w-]+$/i.test(name) && !/[$<]|\.\.\./.test(value))
      .map(([name = "", value = ""]) => [name.toLowerCase(), value]),
  );
  const [user] = valuesOf(/^(-u|--user)$/);
  if (user) headers.authorization = `Basic ${Buffer.from(user).toString("base64")}`;
  if (words.includes("-G")) return routeFromExample("GET", { address: `${address}?${data}`, headers, isDocumented });
  return routeFromExample(stated ?? (data ? "POST" : "GET"), {
    address,
    headers,
    ...payloadOf(data, headers),
    isDocumented,
  });
}

/** Its files are on the reader's machine, so it teaches the fields and is not sent. */
function fromMultipart(method: string, address: string, parts: string[]): Route {
  const pairs = parts.map((part) => part.split(/=(.*)/s)).map(([name = "", value = ""]) => ({ name, value }));
  const files = pairs.filter(({ value }) => value.startsWith("@"));
  const form = Object.fromEntries(pairs.filter((one) => !files.includes(one)).map(({ name, value }) => [name, value]));
  const upload = {
    fields: [...new Set(files.map(({ name }) => name))],
    kinds: kindsIn(JSON.stringify(files.map(({ value }) => value))),
  };
  const general = method === "PUT" ? address.replace(/\/[\w-]+\.\w+(?=\?|$)/, "/{name}") : address;
  const route = routeFromExample(method, { address: general, form, isDocumented: false });
  return { ...route, examples: [], upload: files.length > 0 ? upload : undefined };
}

function payloadOf(data: string, headers: Record<string, string>): Partial<Example> {
  const json = parseJson(data);
  if (json !== undefined || data === "") return { json };
  const isForm = /^[\w[\]]+=/.test(data) && /^$|urlencoded/.test(headers["content-type"] ?? "");
  return isForm ? { form: Object.fromEntries(new URLSearchParams(data)) } : { body: data };
}

/** The words of the first command in `text`. */
function shellWords(text: string): string[] {
  const words = text.match(/(?:'[^']*'|"(?:\\.|[^"\\])*"|[^\s'"`|;])+|[\n`|;]/g) ?? [];
  const end = words.findIndex((word) => /^([\n`|;#]|&&)$/.test(word));
  const unquote = (_: string, single?: string, double = "") => single ?? double.replace(/\\(.)/g, "$1");
  return words
    .slice(0, end < 0 ? undefined : end)
    .map((word) => word.replace(/'([^']*)'|"((?:\\.|[^"\\])*)"/g, unquote));
}
