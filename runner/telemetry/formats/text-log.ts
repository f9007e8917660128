import { stripVTControlCharacters } from "node:util";
import { isMethod, type RawRequest, statusOf } from "../recording.ts";

const maxLineLength = 16 * 1024;

const method = "(?<method>GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS)";
const requestLine = String.raw`${method} (?<target>(?:/|https?://)\S*) HTTP/[\d.]+`;
const status = String.raw`(?<status>\d{1,3}|-1?)`;

const formats = [
  // AWS's application and classic load balancers: their own status, the target's, and two sizes
  String.raw` ${status} (?:\d{1,3}|-) \d+ \d+ "${requestLine}"`,
  // The common and combined formats, and those that add to them: nginx, Apache, Envoy, Traefik, gunicorn and others
  String.raw`"${requestLine}"\s+${status}(?:\s|$)`,
  // HAProxy: five timers, then the status
  String.raw` (?:[+-]?\d+/){4}\+?\d+ ${status} [^"]{1,2000}"${requestLine}"`,
  // Heroku's router
  String.raw`\bmethod=${method} path="(?<target>/[^"]*)" .{0,1000}\bstatus=${status}\b`,
].map((source) => new RegExp(source));
const bareRequestLine = new RegExp(`^${requestLine}$`);

function requestBy(patterns: RegExp[], line: string): RawRequest | undefined {
  const plain = stripVTControlCharacters(line.slice(0, maxLineLength));
  for (const pattern of patterns) {
    const { method, target, status } = pattern.exec(plain)?.groups ?? {};
    if (method && target) return { method, target: unescaped(target), status: statusOf(status) };
  }
  return undefined;
}

/** nginx and Apache write a quote, and a byte that is not ASCII, with a backslash. */
const unescaped = (target: string) => target.replace(/\\x(?=[\da-f]{2})/gi, "%").replaceAll('\\"', "%22");

/** Of `GET /cart HTTP/1.1`. */
export const requestInLine = (line: string): RawRequest | undefined => requestBy([bareRequestLine], line);

export const requestInText = (line: string): RawRequest | undefined => requestBy(formats, line);

/** The columns that a W3C log, as CloudFront and IIS write it, names in a comment. */
export const columnsIn = (line: string): string[] | undefined => /^#Fields:(.*)/.exec(line)?.[1]?.trim().split(/\s+/);

export function requestInColumns(line: string, columns: string[]): RawRequest | undefined {
  const cells = line.split(line.includes("\t") ? "\t" : " ");
  const cell = (name: string) => cells[columns.indexOf(name)] ?? "-";
  const [method, path, query] = [cell("cs-method"), cell("cs-uri-stem"), cell("cs-uri-query")];
  if (!isMethod(method) || !path.startsWith("/")) return undefined;
  return { method, target: query === "-" ? path : `${path}?${query}`, status: statusOf(cell("sc-status")) };
}
