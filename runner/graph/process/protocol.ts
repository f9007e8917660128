import type { Impact } from "../../../crds/report.ts";
import type { Edge, Node } from "../graph.ts";
import type { Edit } from "../origins.ts";
import type { Service } from "../services.ts";
import type { Survey } from "../survey.ts";

export interface OrderedCommit {
  objectStore: string;
  tree: string;
  services: Service[];
}

/** What the graph's process reads as JSON. */
export interface Order {
  head: OrderedCommit;
  change?: { base: OrderedCommit; edits: Edit[] };
  cacheDir?: string;
  /** How much source of one commit is read. */
  maxBytes: number;
}

/** A survey with indexes in place of links, since a chain of calls may be deeper than a serializer's stack. */
export interface PackedSurvey {
  nodes: (Omit<Node, "parent" | "incoming" | "outgoing"> & { parent?: number })[];
  edges: [kind: Edge["kind"], from: number, to: number, line: number][];
  origins: { node: number; lost?: string }[];
  skipped: Impact["skipped"];
}

export function pack({ graph, origins }: Survey): PackedSurvey {
  const all = [...graph.files.values()].flat();
  const indexes = new Map(all.map((node, index) => [node, index]));
  const indexOf = (node: Node) => indexes.get(node) as number;
  return {
    nodes: all.map(({ parent, incoming, outgoing, ...own }) => ({ ...own, parent: parent && indexOf(parent) })),
    edges: all.flatMap(({ outgoing }) =>
      outgoing.map(({ kind, from, to, line }): PackedSurvey["edges"][number] => [
        kind,
        indexOf(from),
        indexOf(to),
        line,
      ]),
    ),
    origins: origins.map(({ node, lost }) => ({ node: indexOf(node), lost })),
    skipped: graph.skipped,
  };
}

export function unpack({ nodes, edges, origins, skipped }: PackedSurvey): Survey {
  const all: Node[] = [];
  const files = new Map<string, Node[]>();
  for (const { kind, name, file, line, endLine, service, parent = -1 } of nodes) {
    const node = { kind, name, file, line, endLine, service, parent: all[parent], incoming: [], outgoing: [] };
    all.push(node);
    files.get(file)?.push(node) ?? files.set(file, [node]);
  }
  const nodeAt = (index: number) => all[index] as Node;
  for (const [kind, from, to, line] of edges) {
    const edge = { kind, from: nodeAt(from), to: nodeAt(to), line };
    edge.from.outgoing.push(edge);
    edge.to.incoming.push(edge);
  }
  return { graph: { files, skipped }, origins: origins.map(({ node, lost }) => ({ node: nodeAt(node), lost })) };
}
