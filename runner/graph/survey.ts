import { type Codebase, linkCodebase } from "./codebase.ts";
import type { Graph } from "./graph.ts";
import type { Origin } from "./impact.ts";
import type { Library } from "./library.ts";
import { bereaved, changedNodes, type Edit, rewired } from "./origins.ts";

/** Head's code, and where in it the change lies. */
export interface Survey {
  graph: Graph;
  origins: Origin[];
}

/** Above this, base's graph is not built to see who used what is gone. */
const maxFilesForBase = 3000;

/** A file that cannot be read is only listed. */
export async function survey(
  library: Library,
  head: Codebase,
  change?: { base: Codebase; edits: Edit[] },
): Promise<Survey> {
  const graphOf = async (codebase: Codebase) => (await linkCodebase(codebase, library)).graph;
  const graph = await graphOf(head);
  if (!change) return { graph, origins: [] };
  const { base, edits } = change;
  const removes = edits.some(({ paths, hunks }) => hunks?.some(({ base }) => base.count > 0) ?? !paths.head);
  const edited = new Set(edits.map(({ paths }) => paths.head));
  const isEdited = ({ path }: { path: string }) => edited.has(path);
  // Only the first are shown, and these are the holes in the impact.
  graph.skipped.sort((a, b) => Number(isEdited(b)) - Number(isEdited(a)));
  const before =
    (removes || graph.skipped.some(isEdited)) && graph.files.size <= maxFilesForBase ? await graphOf(base) : undefined;
  const changed = new Set([
    ...edits.flatMap((edit) => changedNodes(graph, edit)),
    ...(before ? rewired(before, graph, edits) : []),
  ]);
  const left = before ? bereaved(before, graph, edits).filter(({ node }) => !changed.has(node)) : [];
  return { graph, origins: [...[...changed].map((node) => ({ node })), ...left] };
}
