import { connect, type Edge, isSurface, type Node } from "../graph.ts";
import { type FileCode, joinKinds } from "./code.ts";
import type { Entrance } from "./entrances.ts";
import type { Sketches } from "./layout.ts";
import type { FileRequests } from "./requests.ts";
import { fileIndexOf, ordinalOf, type Ref } from "./units.ts";

interface FileNodes {
  all: Node[];
  /** By a definition's ordinal. */
  defined: Node[];
  /** By an entrance's index. */
  entered: Node[];
}

/** The graph while it is put together from what was found in each file. It needs no facts. */
export class Draft {
  readonly files = new Map<string, Node[]>();
  readonly surfaces: Node[] = [];
  readonly #nodes: FileNodes[] = [];

  /** Files are added in order, and all before any edge. */
  addFile(
    file: string,
    { kinds, names, lines, endLines, parents, parts }: Sketches,
    service: string | undefined,
  ): void {
    const nodes: FileNodes = { all: [], defined: [], entered: [] };
    for (const [index, part] of parts.entries()) {
      const node: Node = {
        kind: kinds[index] as Node["kind"],
        name: names[index] as string,
        file,
        line: lines[index] as number,
        endLine: endLines[index] as number,
        service,
        parent: nodes.all[parents[index] as number],
        incoming: [],
        outgoing: [],
      };
      nodes.all.push(node);
      (isSurface(node) ? nodes.entered : nodes.defined)[part] = node;
      if (isSurface(node)) this.surfaces.push(node);
    }
    this.#nodes.push(nodes);
    this.files.set(file, nodes.all);
  }

  nodeAt(file: number, index: number): Node {
    return this.#nodes[file]?.all[index] as Node;
  }

  addCode(file: number, entrances: Entrance[], { joins, overrides }: FileCode): void {
    for (const [index, { targets }] of entrances.entries()) {
      for (const target of targets) this.#join("call", this.#nodes[file]?.entered[index], target);
    }
    for (let at = 0; at < joins.length; at += 4) {
      const kind = joinKinds[joins[at] as number] as Edge["kind"];
      this.#join(kind, this.nodeAt(file, joins[at + 1] as number), joins[at + 2] as Ref, joins[at + 3]);
    }
    this.addOverrides(overrides);
  }

  addRequests(found: FileRequests): void {
    // A call of a wrapper named `get` looks like a request itself, but only the wrapper knows the host.
    const wrapped = new Set(found.flatMap(({ call, site }) => (call === site ? [] : site)));
    for (const { site, line, targets } of found.filter(({ call, site }) => call !== site || !wrapped.has(site))) {
      for (const { from, to } of targets) {
        connect("http", this.nodeAt(fileIndexOf(site), from), this.surfaces[to] as Node, line);
      }
    }
  }

  addOverrides(overrides: FileCode["overrides"]): void {
    for (const [declared, implementation] of overrides) this.#join("dispatch", this.#nodeOf(declared), implementation);
  }

  /** Most nameless definitions have none. */
  #nodeOf(definition: Ref): Node | undefined {
    return this.#nodes[fileIndexOf(definition)]?.defined[ordinalOf(definition)];
  }

  #join(kind: Edge["kind"], from: Node | undefined, target: Ref, line?: number): void {
    const to = this.#nodeOf(target);
    if (from && to) connect(kind, from, to, line);
  }
}
