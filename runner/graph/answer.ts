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
  const wanted = subject.trim().replace(/\(\)$/, "");
  const [, path = wanted, rest] = /^(.+?):([^:/]+)$/.exec(wanted) ?? [];
  const inFile = graph.files.get(posix.normalize(path));
  if (inFile?.[0] && !rest) return [inFile[0]];
  if (inFile?.[0] && /^\d+$/.test(rest ?? "")) return nodesAt(graph, inFile[0].file, Number(rest));
  const [nodes, name] = inFile && rest ? [inFile, rest] : [[...graph.files.values()].flat(), wanted];
  const [, method, address] = /^(?:([A-Za-z]+) +)?(\/.*)$/.exec(name) ?? [];
  if (address) return new RouteTable(nodes.filter(isSurface)).find(method?.toUpperCase(), address);
  const dotted = name.replace(/(?<=.)(#|::)/g, ".");
  return nodes.filter((node) => node.name === name || (node.kind !== "file" && `.${node.name}`.endsWith(`.${dotted}`)));
}

export function notFound(graph: Graph, subject: string): string {
  const skipped = graph.skipped.find(({ path }) => subject === path || subject.startsWith(`${path}:`));
  if (skipped) return `${skipped.path} is not in the graph: ${skipped.reason}.`;
  const names = new Set([...graph.files.values()].flat().map(({ name }) => name));
  const nearest = suggest(subject.slice(0, 200), [...names]);
  return `The graph has nothing called "${shorten(subject, 200)}".${nearest ? ` Did you mean "${nearest}"?` : ""}`;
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
