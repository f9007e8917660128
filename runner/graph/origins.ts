import type { FileChange, Hunk } from "../project/changes.ts";
import { type Graph, isSurface, type Node, nodesAt } from "./graph.ts";
import type { Origin } from "./impact.ts";

export interface Edit {
  paths: FileChange["paths"];
  /** Absent for a file that is new or gone. */
  hunks?: Hunk[];
}

export async function editsOf(changes: FileChange[], isWanted: (path: string) => boolean): Promise<Edit[]> {
  const edits: Edit[] = [];
  for (const { paths, hunks } of changes.filter(({ paths }) => isWanted(paths.head ?? paths.base ?? ""))) {
    edits.push({ paths, hunks: paths.head && paths.base ? await hunks() : undefined });
  }
  return edits;
}

/** The nodes of head whose own text is changed. */
export function changedNodes(graph: Graph, { paths: { head = "" }, hunks }: Edit): Node[] {
  const all = graph.files.get(head) ?? [];
  if (!hunks) return all;
  const touched = new Set(
    hunks.flatMap(({ head: { start, count } }) =>
      count === 0
        ? nodesAt(graph, head, Math.max(1, start - 1), start)
        : Array.from({ length: count }, (_, index) => nodesAt(graph, head, start + index)).flat(),
    ),
  );
  // Routes that share their text are nested in each other.
  for (const { parent, line, endLine } of touched)
    if (parent && isSurface(parent) && parent.line === line && parent.endLine === endLine) touched.add(parent);
  // Beside other changes, those between definitions are mostly their imports, comments and blank lines.
  const inner = [...touched].filter(({ kind }) => kind !== "file");
  const isOnlyRemoval = hunks.every(({ head }) => head.count === 0);
  return inner.length > 0 || isOnlyRemoval ? inner : [...touched, ...all.filter(isSurface)];
}

/** The node of `graph` with the same name, in the file that `moves` leads to. */
function counterparts(graph: Graph, moves: Map<string | undefined, string | undefined>) {
  return ({ file, kind, name }: Node) =>
    graph.files
      .get((moves.has(file) ? moves.get(file) : file) ?? "")
      ?.find((node) => node.kind === kind && (kind === "file" || node.name === name));
}

const surfacesOf = ({ files }: Graph) => [...files.values()].flatMap((nodes) => nodes.filter(isSurface));

/**
 * What is changed although its own lines may be as they were: a route with a new address, as under another prefix, and
 * code whose names lead elsewhere, as after an edit of its imports.
 */
export function rewired(base: Graph, head: Graph, edits: Edit[]): Node[] {
  const onBase = counterparts(base, new Map(edits.map(({ paths }) => [paths.head, paths.base])));
  const leadsElsewhere = (node: Node) => {
    const earlier = onBase(node)?.outgoing ?? [];
    return node.outgoing.some(({ kind, to }) => {
      const namesakes = kind === "call" || kind === "use" ? earlier.filter((edge) => edge.to.name === to.name) : [];
      return namesakes.length > 0 && namesakes.every((edge) => edge.to.file !== (onBase(to) ?? to).file);
    });
  };
  const edited = edits.flatMap(({ paths }) => head.files.get(paths.head ?? "") ?? []);
  return [...surfacesOf(head).filter((node) => !onBase(node)), ...edited.filter(leadsElsewhere)];
}

/** What used something on base that head no longer has, such as a renamed route or a file that no longer parses. */
export function bereaved(base: Graph, head: Graph, edits: Edit[]): Origin[] {
  const onHead = counterparts(head, new Map(edits.map(({ paths }) => [paths.base, paths.head])));
  // Of a file that is skipped though it is not edited, as for want of memory, nothing is gone.
  const unread = new Set(head.skipped.map(({ path }) => path));
  for (const { paths } of edits) unread.delete(paths.head ?? "");
  const atRisk = new Set([
    ...edits.flatMap(({ paths }) => base.files.get(paths.base ?? "") ?? []),
    ...surfacesOf(base),
  ]);
  return [...atRisk]
    .filter((node) => !unread.has(node.file) && !onHead(node))
    .flatMap(({ name, incoming }) =>
      incoming.flatMap(({ from }) => {
        const node = onHead(from);
        return node ? [{ node, lost: name }] : [];
      }),
    );
}
