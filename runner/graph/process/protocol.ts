import { deserialize, serialize } from "node:v8";
import type { SideRole } from "../../../crds/report.ts";
import type { Node } from "../graph.ts";
import type { Edit } from "../origins.ts";
import { type PackedGraph, pack, unpack } from "../packed.ts";
import type { Service } from "../services.ts";
import type { Survey } from "../survey.ts";

export interface OrderedCommit {
  objectStore: string;
  tree: string;
}

/** The first line that the graph's process reads, as JSON. */
export interface Order {
  head: OrderedCommit;
  change?: { base: OrderedCommit; edits: Edit[] };
  cacheDir?: string;
  /** How much source of one commit is read. */
  maxBytes: number;
}

/** The second line. */
export type OrderedServices = Record<SideRole, Service[]>;

interface PackedSurvey {
  graph: PackedGraph;
  /** `index` is among the nodes of the file. */
  origins: { file: string; index: number; lost?: string }[];
}

/** What the graph's process writes. */
export function encodeSurvey({ graph, origins }: Survey): Buffer {
  const placeOf = (node: Node) => ({ file: node.file, index: graph.files.get(node.file)?.indexOf(node) ?? 0 });
  return serialize({
    graph: pack(graph),
    origins: origins.map(({ node, lost }) => ({ ...placeOf(node), lost })),
  } satisfies PackedSurvey);
}

export function decodeSurvey(bytes: Uint8Array): Survey {
  const packed: PackedSurvey = deserialize(bytes);
  const graph = unpack(packed.graph);
  const origins = packed.origins.map(({ file, index, lost }) => ({
    node: graph.files.get(file)?.[index] as Node,
    lost,
  }));
  return { graph, origins };
}
