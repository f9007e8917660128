import { posix } from "node:path";
import { suggest } from "../../lib/suggest.ts";
import { oneLine, plural, shorten } from "../../lib/text.ts";
import { type Edge, edgesInto, type Graph, isSurface, type Node, nodesAt } from "./graph.ts";
import { RouteTable } from "./surfaces/route-table.ts";

export type Question = "callers" | "callees" | "outline";

/** A node, as an answer names it. */
export type Mention = Pick<Node, "kind" | "name" | "file" | "line" | "service">;

/** A caller has the line of the call, and a callee its own. `through` is the method that the subject implements. */
export type Relative = Mention & { edge: Edge["kind"]; through?: string };

const maxSubjects = 5;
const verbs: Record<Edge["kind"], string> = {
  call: "",
  use: " (as a value)",
  http: " (over HTTP)",
  load: " (load)",
  dispatch: " (implementation)",
};

/** Plain text, for a model or a terminal. `limit` is how many lines a list may have. */
export function answer(graph: Graph, question: Question, subject: string, limit = 60): string {
  const lines = question === "outline" ? outline(graph, subject, limit) : relations(graph, question, subject, limit);
  return (lines.length > 0 ? lines : [notFound(graph, subject)])
    .map((line) => line.replace(/\S.*/s, (text) => shorten(oneLine(text), 400)))
    .join("\n");
}

export const mentionOf = ({ kind, name, file, line, service }: Node): Mention => ({ kind, name, file, line, service });

export function relativesOf(node: Node, question: "callers" | "callees"): Relative[] {
  const relatives =
    question === "callers"
      ? edgesInto(node).map(({ kind, from, to, line }) => ({
          ...mentionOf(from),
          line,
          edge: kind,
          through: to === node ? undefined : to.name,
        }))
      : node.outgoing.map(({ kind, to }) => ({ ...mentionOf(to), edge: kind }));
  return [...new Map(relatives.map((one) => [JSON.stringify(one), one])).values()];
}

/** `subject` is a name, `Class.method`, `file:name`, `file:line`, a file, or a route as it is declared or asked. */
export function findNodes(graph: Graph, subject: string): Node[] {
  const { wanted, path, rest } = partsOf(subject);
  const files = filesCalled(path, [...graph.files.keys()]);
  const nodesOf = (file: string) => graph.files.get(file) ?? [];
  if (files.length === 0) return nodesCalled(wanted, [...graph.files.values()].flat());
  if (!rest) return files.flatMap((file) => nodesOf(file).slice(0, 1));
  if (/^\d+$/.test(rest)) return files.flatMap((file) => nodesAt(graph, file, Number(rest)));
  return nodesCalled(rest, files.flatMap(nodesOf));
}

function partsOf(subject: string): { wanted: string; path: string; rest?: string } {
  const wanted = subject.trim().replace(/\(\)$/, "");
  // A compiler gives a column after the line.
  const [, path = wanted, rest] = /^(.+?):(\d+):\d+$/.exec(wanted) ?? /^(.+?):([^:/]+)$/.exec(wanted) ?? [];
  return { wanted, path: posix.normalize(path), rest };
}

/** The file at that path, or else those whose paths end so. Without a dot, it is more likely a command's name. */
const filesCalled = (path: string, files: string[]): string[] =>
  files.includes(path) ? [path] : files.filter((file) => path.includes(".") && file.endsWith(`/${path}`));

function nodesCalled(name: string, nodes: Node[]): Node[] {
  const [, method, address] = /^(?:([A-Za-z]+) +)?(\/.*)$/.exec(name) ?? [];
  if (address) return new RouteTable(nodes.filter(isSurface)).find(method?.toUpperCase(), address);
  const dotted = name.replace(/\(\*?(\w+)\)/, "$1").replace(/(?<=.)(#|::)/g, ".");
  const fits = (node: Node, owner = "") =>
    node.kind !== "file" && `.${owner.replaceAll("/", ".")}.${node.name}`.endsWith(`.${dotted}`);
  const named = nodes.filter((node) => node.name === name || fits(node));
  if (named.length > 0) return named;
  // It may start with its package, which is a folder, or with its module, which is a file.
  return nodes.filter((node) => fits(node, posix.dirname(node.file)) || fits(node, node.file.replace(/\.\w+$/, "")));
}

export function notFound(graph: Graph, subject: string): string {
  const { path, rest } = partsOf(subject);
  const unread = graph.skipped.map((one) => one.path);
  const [file] = filesCalled(path, [...graph.files.keys(), ...unread]);
  const skipped = graph.skipped.find((one) => one.path === file);
  if (skipped) return `${skipped.path} is not in the graph: ${skipped.reason}.`;
  if (file && /^\d+$/.test(rest ?? "")) return `${file} has no line ${rest}.`;
  const nodes = (file && graph.files.get(file)) || [...graph.files.values()].flat();
  const nearest = suggest(((file && rest) || subject).slice(0, 200), [...new Set(nodes.map(({ name }) => name))]);
  const missing = file
    ? `${file} has nothing called "${rest}".`
    : `The graph has nothing called "${shorten(subject, 200)}".`;
  if (nearest) return `${missing} Did you mean "${nearest}"?`;
  if (file || unread.length === 0) return missing;
  return `${missing} It skipped ${plural(unread.length, "file")}: ${shorten(unread.join(", "), 200)}`;
}

const describe = ({ kind, name, file, line, service }: Mention) =>
  `${kind === "file" ? "the top level" : name} at ${file}:${line}${service ? ` [${service}]` : ""}`;

const capped = (lines: string[], limit: number) =>
  lines.length > limit ? [...lines.slice(0, limit), `  and ${lines.length - limit} more`] : lines;

function relations(graph: Graph, question: "callers" | "callees", subject: string, limit: number): string[] {
  const found = findNodes(graph, subject);
  const sections = found.slice(0, maxSubjects).flatMap((node) => {
    const lines = relativesOf(node, question).map(
      (one) => `  ${describe(one)}${verbs[one.edge]}${one.through ? ` (through ${one.through})` : ""}`,
    );
    return [`${describe(node)} has ${plural(lines.length, question.slice(0, -1))}`, ...capped(lines, limit)];
  });
  const rest = found.length - maxSubjects;
  return rest > 0 ? [...sections, `${rest} more have that name. Ask for one as file:line.`] : sections;
}

function outline(graph: Graph, subject: string, limit: number): string[] {
  const path = posix.normalize(subject.trim());
  const nodes = graph.files.get(path);
  if (nodes) {
    const depthOf = ({ parent }: Node): number => (parent ? depthOf(parent) + 1 : 0);
    return capped(
      nodes.map((node) => `${"  ".repeat(depthOf(node))}${node.kind} ${node.name}, lines ${node.line}-${node.endLine}`),
      limit,
    );
  }
  const folder = posix.join(path, "/").replace(/^\.?\/$/, "");
  const lines = [...graph.files]
    .filter(([file]) => file.startsWith(folder))
    .map(([file, [top, ...inner]]) => {
      const names = inner
        .filter((node) => isSurface(node) || (node.parent === top && node.kind !== "variable"))
        .map(({ name }) => name);
      return `${file}: ${names.join(", ")}`;
    });
  return capped(lines, limit);
}
