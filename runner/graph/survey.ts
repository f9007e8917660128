import type { Impact, SideRole } from "../../crds/report.ts";
import type { Sources } from "../project/source.ts";
import type { Graph } from "./graph.ts";
import { impactOf, type Origin } from "./impact.ts";
import { type GraphOptions, Library } from "./library.ts";
import { link } from "./link.ts";
import { bereaved, changedNodes, editsOf } from "./origins.ts";
import { dialectOf } from "./read/read.ts";
import type { Service } from "./services.ts";

/** Head's code, and what the change may affect in it. */
export interface Survey {
  graph: Graph;
  impact: Impact;
}

/** Above this, base's graph is not built to see who used what is gone. */
const maxFilesForBase = 3000;

/** It throws when the signal is aborted. A file that cannot be read is only listed. */
export async function surveyChange(
  { head, base }: Sources,
  specs: Record<SideRole, Service[]>,
  options: GraphOptions = {},
): Promise<Survey> {
  const library = new Library(options);
  const graph = await link(await library.open(head), specs.head, options.signal);
  const edits = await editsOf(await head.changesSince(base), (path) => dialectOf(path) !== undefined);
  const changed = new Set(edits.flatMap((edit) => changedNodes(graph, edit)));
  const origins: Origin[] = [...changed].map((node) => ({ node }));
  const removes = edits.some(({ paths, hunks }) => hunks?.some(({ base }) => base.count > 0) ?? !paths.head);
  if (removes && graph.files.size <= maxFilesForBase) {
    const before = await link(await library.open(base), specs.base, options.signal);
    for (const origin of bereaved(before, graph, edits)) if (!changed.has(origin.node)) origins.push(origin);
  }
  return { graph, impact: impactOf(graph, origins) };
}
