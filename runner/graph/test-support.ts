import { createHash } from "node:crypto";
import { findNodes, relativesOf } from "./answer.ts";
import { isSurface } from "./graph.ts";
import { spread } from "./impact.ts";
import { Library } from "./library.ts";
import { link } from "./link/link.ts";

/** A commit's files. A value is a text, bytes, or an object to write as JSON. */
export function filesOf(written) {
  const bytesOf = (value) =>
    Buffer.from(typeof value === "string" || Buffer.isBuffer(value) ? value : JSON.stringify(value));
  const blobs = Object.entries(written).map(([path, value]) => {
    const bytes = bytesOf(value);
    return { path, id: createHash("sha1").update(bytes).digest("hex"), size: bytes.length };
  });
  return {
    blobs: async () => blobs,
    async *contents(wanted) {
      for (const blob of wanted) yield [blob, bytesOf(written[blob.path])];
    },
  };
}

/** The graph of some files, with questions whose answers are sorted names. */
export async function graphOf(written, services = []) {
  const graph = link(await new Library().open(filesOf(written)), services);
  const namesOf = (nodes) => [...new Set(nodes.map(({ name }) => name))].sort();
  const find = (subject) => {
    const nodes = findNodes(graph, subject);
    if (nodes.length === 0) throw new Error(`The graph has no ${subject}.`);
    return nodes;
  };
  return {
    graph,
    surfaces: namesOf([...graph.files.values()].flat().filter(isSurface)),
    callers: (subject) => namesOf(find(subject).flatMap((node) => relativesOf(node, "callers"))),
    callees: (subject) => namesOf(find(subject).flatMap((node) => relativesOf(node, "callees"))),
    surfacesLeadingTo: (subject) => namesOf([...spread(find(subject)).keys()].filter(isSurface)),
  };
}
