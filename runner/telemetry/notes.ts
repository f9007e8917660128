import type { Impacted, Note, Place } from "../../crds/report.ts";
import { counted, grouped } from "../../lib/text.ts";
import { isSurface, type Node, nodesAt } from "../graph/graph.ts";
import type { Survey } from "../graph/survey.ts";
import type { Hunk } from "../project/changes.ts";
import type { Sources } from "../project/source.ts";
import type { Thrown } from "./production.ts";
import type { OwnFrame } from "./scrub/exceptions.ts";

const maxOfEachKind = 3;
/** Any busy route has a few failures, from restarts and timeouts. */
const leastFailureRate = 0.01;

interface EditedFile {
  /** Head's. */
  path: string;
  hunks: Hunk[];
}

/** Where shipped code that the change edits already throws. Without a `survey`, only the edited lines count. */
export async function exceptionNotes(thrown: Thrown[], sources: Sources, survey?: Survey): Promise<Note[]> {
  const edited = await editedFiles(sources, thrown);
  const hits = new Map<string, { text: string; location: Place; isOrigin: boolean; count: number }>();
  for (const { text, frames, count } of thrown) {
    const places = frames.map((frame) => changedPlaceOf(frame, edited.get(frame.file), survey));
    const location = places.find(Boolean);
    if (!location) continue;
    // One fault has a stack for each of its callers.
    const key = JSON.stringify([text, location]);
    hits.set(key, { text, location, isOrigin: location === places[0], count: count + (hits.get(key)?.count ?? 0) });
  }
  return [...hits.values()]
    .sort((a, b) => Number(b.isOrigin) - Number(a.isOrigin) || b.count - a.count)
    .slice(0, maxOfEachKind)
    .map(({ text, location, isOrigin, count }) => {
      const what = `${isOrigin ? "threw" : "called code that threw"} ${counted(count, "time")}`;
      return {
        text: `The shipped version of this code ${what}${text ? `: ${text}` : "."}`,
        basis: "production",
        location,
      };
    });
}

/** By base's path, those that a stack names. */
async function editedFiles({ head, base }: Sources, thrown: Thrown[]): Promise<Map<string, EditedFile>> {
  const named = new Set(thrown.flatMap(({ frames }) => frames.map(({ file }) => file)));
  const files = new Map<string, EditedFile>();
  for (const { paths, hunks } of await head.changesSince(base)) {
    if (paths.base && paths.head && named.has(paths.base))
      files.set(paths.base, { path: paths.head, hunks: await hunks() });
  }
  return files;
}

/** The frame's place in head, if it is on a line, in a function or in a route that the change edits. */
function changedPlaceOf(frame: OwnFrame, edited: EditedFile | undefined, survey?: Survey): Place | undefined {
  if (!edited) return undefined;
  const { path: file, hunks } = edited;
  const { line, isEdited } = frame.line === undefined ? { line: 0, isEdited: false } : inHead(frame.line, hunks);
  const isChanged = (one: Node) => survey?.origins.some(({ node, lost }) => node === one && !lost);
  const namesakes = (survey?.graph.files.get(file) ?? []).filter(
    ({ kind, name }) => kind === "function" && name.split(".").at(-1) === frame.function,
  );
  // What is shipped may be older than base, or compiled. Then its lines are off, and only the name holds.
  if (namesakes.length > 0 && !namesakes.some((node) => node.line <= line && line <= node.endLine)) {
    const [owner] = namesakes;
    return owner && namesakes.every(isChanged) ? { file, line: owner.line } : undefined;
  }
  const owners = survey ? nodesAt(survey.graph, file, line) : [];
  const isInChanged = owners.some((node) => (node.kind === "function" || isSurface(node)) && isChanged(node));
  return isEdited || isInChanged ? { file, line } : undefined;
}

function inHead(line: number, hunks: Hunk[]): { line: number; isEdited: boolean } {
  const hunk = hunks.findLast(({ base }) => base.start <= line);
  if (!hunk) return { line, isEdited: false };
  const { base, head } = hunk;
  const past = line - base.start - base.count;
  if (past >= 0) return { line: head.start + head.count + past, isEdited: false };
  return { line: Math.max(1, head.start + Math.min(line - base.start, head.count - 1)), isEdited: true };
}

/** The routes and pages of an impact that already fail. */
export function routeNotes(entries: Impacted[]): Note[] {
  return entries
    .flatMap(({ traffic, ...entry }) => (traffic ? [{ ...entry, ...traffic }] : []))
    .filter(({ requests, failures }) => failures >= requests * leastFailureRate)
    .sort((a, b) => b.failures - a.failures)
    .slice(0, maxOfEachKind)
    .map(({ name, via, requests, failures, file, line }) => {
      const link = via.length === 0 ? "The change edits it" : `It leads to ${via.at(-1)}, which the change edits`;
      const text = `${name} answered ${grouped(failures)} of ${counted(requests, "request")} with a 5xx. ${link}.`;
      return { text, basis: "production", location: { file, line } };
    });
}
