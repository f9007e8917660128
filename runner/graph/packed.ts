import type { Edge, Graph, Node } from "./graph.ts";

/** A graph with indexes in place of links, since a chain of calls may be deeper than a serializer's stack. */
export interface PackedGraph {
  files: { path: string; service?: string; names: string[] }[];
  /** For each name of each file: its kind, its parent's index, its line and its last line. */
  nodes: Int32Array;
  /** For each: its kind, the indexes of its two ends, and its line. */
  edges: Int32Array;
  kinds: (Node | Edge)["kind"][];
  skipped: Graph["skipped"];
}

export function pack({ files, skipped }: Graph): PackedGraph {
  const indexes = new Map<Node | undefined, number>();
  for (const inFile of files.values()) for (const node of inFile) indexes.set(node, indexes.size);
  const indexOf = (node: Node | undefined) => indexes.get(node) ?? -1;
  const kinds: PackedGraph["kinds"] = [];
  const kindOf = ({ kind }: Node | Edge) => (kinds.includes(kind) ? kinds.indexOf(kind) : kinds.push(kind) - 1);
  const [nodes, edges]: [number[], number[]] = [[], []];
  for (const inFile of files.values()) {
    for (const node of inFile) {
      const from = indexOf(node);
      nodes.push(kindOf(node), indexOf(node.parent), node.line, node.endLine);
      for (const edge of node.outgoing) edges.push(kindOf(edge), from, indexOf(edge.to), edge.line);
    }
  }
  return {
    files: [...files].map(([path, all]) => ({ path, service: all[0]?.service, names: all.map(({ name }) => name) })),
    nodes: new Int32Array(nodes),
    edges: new Int32Array(edges),
    kinds,
    skipped,
  };
}

export function unpack({ files, nodes, edges, kinds, skipped }: PackedGraph): Graph {
  const all: Node[] = [];
  const graph: Graph = { files: new Map(), skipped };
  const nextOfNode = readerOf(nodes);
  for (const { path: file, service, names } of files) {
    for (const name of names) {
      const kind = kinds[nextOfNode()] as Node["kind"];
      const parent = all[nextOfNode()];
      const line = nextOfNode();
      all.push({ kind, name, file, line, endLine: nextOfNode(), service, parent, incoming: [], outgoing: [] });
    }
    graph.files.set(file, all.slice(all.length - names.length));
  }
  const nextOfEdge = readerOf(edges);
  for (let left = edges.length / 4; left > 0; left -= 1) {
    const kind = kinds[nextOfEdge()] as Edge["kind"];
    const edge = { kind, from: all[nextOfEdge()] as Node, to: all[nextOfEdge()] as Node, line: nextOfEdge() };
    edge.from.outgoing.push(edge);
    edge.to.incoming.push(edge);
  }
  return graph;
}

function readerOf(cells: Int32Array): () => number {
  let at = 0;
  return () => cells[at++] as number;
}
