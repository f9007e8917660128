import { printable } from "../../lib/text.ts";
import type { Exchange } from "../session/observation.ts";

const uuid = /[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}/gi;
/** Letters and digits mixed, at a length that words do not have. */
const token = /\b(?=[\w-]{0,64}\d)[\w-]{8,}\b/g;

/** `GET /orders/:id`, for any order. */
export const routeOf = ({ method, url }: Pick<Exchange, "method" | "url">): string => `${method} ${generalPathOf(url)}`;

/** `/orders/:id`, for any order. */
export function generalPathOf(url: string): string {
  const isId = (segment: string) =>
    /^(\w+[_-])?\d+$/.test(segment) || segment.replace(uuid, "").replace(token, "") === "";
  const segments = pathOf(url).replace(/\?.*/, "").split("/");
  return segments.map((segment) => (segment && isId(segment) ? ":id" : segment.replace(token, "*"))).join("/");
}

export function pathOf(url: string): string {
  return url.replace(/^https?:\/\/[^/]+/, "") || "/";
}

/** An error's text without what differs from run to run, or from one minified build to the next. */
export function normaliseError(text: string): string {
  return text
    .slice(0, 300)
    .replace(/(?:file:\/\/|https?:\/\/[^/\s]+)?(?:\/[\w.@-]+){2,}/g, "PATH")
    .replace(uuid, "ID")
    .replace(token, "ID")
    .replace(/\d+/g, "0")
    .replace(/(?<![\w'"])[A-Za-z_$][\w$]?(?=\.\w| is )/g, "x")
    .replace(/\s+/g, " ");
}

export function lastLines(log: string, count = 20): string | undefined {
  const lines = printable(log.slice(-20_000)).split("\n");
  const kept = lines.filter((line) => line.trim() !== "").slice(-count);
  return kept.map((line) => line.slice(0, 300)).join("\n") || undefined;
}

const thrown = /(^|\s)([\w.]*(Error|Exception)( \[\w+\])?: |panic: |FATAL ERROR)/;
const complaint = /\b(error|fatal|failed|cannot|not found)\b/i;

/** The line of a log that says best what went wrong. */
export function errorLine(log: string): string | undefined {
  const lines =
    lastLines(log, 200)
      ?.split("\n")
      .map((line) => line.trim()) ?? [];
  const ownLines = lines.filter((line) => !/^(npm (error|ERR!|warn)|>|at )/.test(line));
  return (
    ownLines.findLast((line) => thrown.test(line) && !line.startsWith("[cause]")) ??
    ownLines.find((line) => complaint.test(line)) ??
    lines.find((line) => complaint.test(line) && !/ code \w+$/.test(line))
  );
}
