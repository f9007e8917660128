import type { Impact, Impacted } from "../../crds/report.ts";

/** Something with a name that code can lead to. */
export interface Node {
  kind: "file" | "class" | "type" | "function" | "variable" | Exclude<Impacted["kind"], "function">;
  /** Such as "Cart.total" or "GET /prices/:id". A file's is its path. */
  name: string;
  file: string;
  line: number;
  endLine: number;
  service?: string;
  /** What it is written in. */
  parent?: Node;
  incoming: Edge[];
  outgoing: Edge[];
}

export interface Edge {
  /**
   * `use`: it is named and not called, as a callback is. `http`: a request to a route. `load`: an import, a script of a
   * page, or a template. `dispatch`: from a method to one that implements or overrides it.
   */
  kind: "call" | "use" | "http" | "load" | "dispatch";
  from: Node;
  to: Node;
  /** In `from`'s file. */
  line: number;
}

/** One commit's code. It keeps nothing of the syntax. */
export interface Graph {
  /** By path. The first of each is the file itself, and the rest are in the order of the text. */
  files: Map<string, Node[]>;
  skipped: Impact["skipped"];
}

/** Where the outside world comes in. */
export const isSurface = (node: Node): node is Node & { kind: "route" | "page" | "command" } =>
  node.kind === "route" || node.kind === "page" || node.kind === "command";

export function connect(kind: Edge["kind"], from: Node, to: Node, line = from.line): void {
  if (from === to && kind !== "call" && (kind !== "use" || from.kind !== "function")) return;
  // Its like would be among the last few.
  for (let index = Math.max(0, from.outgoing.length - 8); index < from.outgoing.length; index += 1) {
    const other = from.outgoing[index] as Edge;
    if (other.to === to && other.line === line && other.kind === kind) return;
  }
  const edge = { kind, from, to, line };
  from.outgoing.push(edge);
  to.incoming.push(edge);
}

/** The innermost nodes that have this line. Several may share one. */
export function nodesAt(graph: Graph, file: string, line: number, endLine = line): Node[] {
  const around = (graph.files.get(file) ?? []).filter((node) => node.line <= line && endLine <= node.endLine);
  const parents = new Set(around.map(({ parent }) => parent));
  return around.filter((node) => !parents.has(node));
}

/** With the calls of each method that it implements or overrides. */
export function edgesInto(node: Node): Edge[] {
  const family = new Set([node]);
  for (const one of family) for (const { kind, from } of one.incoming) if (kind === "dispatch") family.add(from);
  return [...family].flatMap(({ incoming }) => incoming).filter(({ kind }) => kind !== "dispatch");
}
