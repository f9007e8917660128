import type { Impacted, Note, Place } from "../../crds/report.ts";
import { counted, grouped } from "../../lib/text.ts";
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

/** Where shipped code that the change touches, or that leads to it, already fails. `entries` are ranked. */
export async function productionNotes(thrown: Thrown[], entries: Impacted[], sources: Sources): Promise<Note[]> {
  const edited = await editedFiles(sources, thrown);
  return [exceptionNotes(thrown, entries, edited), routeNotes(entries)]
    .flatMap((notes) => notes.slice(0, maxOfEachKind))
    .map((note) => ({ ...note, basis: "production" }));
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

function exceptionNotes(thrown: Thrown[], entries: Impacted[], edited: Map<string, EditedFile>): Note[] {
  const changed = entries.filter(({ via }) => via.length === 0);
  const hits = new Map<string, { text: string; location: Place; isOrigin: boolean; count: number }>();
  for (const { text, frames, count } of thrown) {
    const places = frames.map((frame) => changedPlaceOf(frame, edited.get(frame.file), changed));
    const location = places.find(Boolean);
    if (!location) continue;
    // One fault has a stack for each of its callers.
    const key = JSON.stringify([text, location]);
    hits.set(key, { text, location, isOrigin: location === places[0], count: count + (hits.get(key)?.count ?? 0) });
  }
  return [...hits.values()]
    .sort((a, b) => Number(b.isOrigin) - Number(a.isOrigin) || b.count - a.count)
    .map(({ text, location, isOrigin, count }) => {
      const what = isOrigin ? "threw" : "called code that threw";
      return {
        text: `The shipped version of this code ${what} ${counted(count, "time")}${text ? `: ${text}` : "."}`,
        location,
      };
    });
}

/** The frame's place in head, if it is on a line or in a function that the change edits. */
function changedPlaceOf(frame: OwnFrame, file: EditedFile | undefined, changed: Impacted[]): Place | undefined {
  if (!file) return undefined;
  const { line, isEdited } = frame.line === undefined ? { line: 0, isEdited: false } : inHead(frame.line, file.hunks);
  if (isEdited) return { file: file.path, line };
  const owner = changed.find(({ file: path, name }) => path === file.path && name.split(".").at(-1) === frame.function);
  return owner && { file: file.path, line: Math.max(line, owner.line) };
}

function inHead(line: number, hunks: Hunk[]): { line: number; isEdited: boolean } {
  const hunk = hunks.findLast(({ base }) => base.start <= line);
  if (!hunk) return { line, isEdited: false };
  const { base, head } = hunk;
  const past = line - base.start - base.count;
  if (past >= 0) return { line: head.start + head.count + past, isEdited: false };
  return { line: Math.max(1, head.start + Math.min(line - base.start, head.count - 1)), isEdited: true };
}

function routeNotes(entries: Impacted[]): Note[] {
  return entries
    .flatMap(({ traffic, ...entry }) => (traffic ? [{ ...entry, ...traffic }] : []))
    .filter(({ requests, failures }) => failures >= requests * leastFailureRate)
    .sort((a, b) => b.failures - a.failures)
    .map(({ name, via, requests, failures, file, line }) => {
      const link = via.length === 0 ? "The change edits it" : `It leads to ${via.at(-1)}, which the change edits`;
      const text = `${name} answered ${grouped(failures)} of ${counted(requests, "request")} with a 5xx. ${link}.`;
      return { text, location: { file, line } };
    });
}
