import pLimit from "p-limit";
import type { SideRole } from "../../../crds/report.ts";
import type { FileChange, Hunk, Span } from "../../project/changes.ts";
import type { Source, Sources } from "../../project/source.ts";
import { kindOf } from "./file-kind.ts";
import { type CodeLine, type Outline, outline, scriptsOf } from "./outline.ts";

export interface ChangedLine extends CodeLine {
  /** `removed`: the line itself is as it was, and code next to it is gone. */
  edit: "added" | "replaced" | "removed";
}

/** A file that the change touches, as one side has it. */
export interface ChangedFile {
  path: string;
  /** Empty when the side lacks the file, or it is not text that we read. */
  text: string;
  /** The lines that differ from the other side's, code or not. */
  spans: Span[];
  /** Those that are code which can be measured. */
  lines: Map<number, ChangedLine>;
  /** It has a change that may matter and that no line stands for. */
  hasOtherEffect: boolean;
}

const maxReadFiles = 500;
const maxFileBytes = 1024 * 1024;

/** Leaves out docs and tests. */
export async function readChangedFiles(sources: Sources, role: SideRole): Promise<ChangedFile[]> {
  const other = role === "head" ? "base" : "head";
  const pathOf = ({ paths }: FileChange) => paths[role] ?? paths[other] ?? "";
  const changes = (await sources.head.changesSince(sources.base)).filter((one) => kindOf(pathOf(one)) !== "inert");
  const textsOf = (side: SideRole) =>
    readTexts(sources[side], new Set(changes.slice(0, maxReadFiles).map(({ paths }) => paths[side])));
  const [head, base] = await Promise.all([textsOf("head"), textsOf("base")]);
  return pLimit(4).map(changes, async (change, index) => {
    const file = index < maxReadFiles ? await readChangedFile({ head, base }, change, role, other) : undefined;
    return file ?? { path: pathOf(change), text: "", spans: [], lines: new Map(), hasOtherEffect: true };
  });
}

async function readChangedFile(
  texts: Record<SideRole, Map<string, string>>,
  change: FileChange,
  role: SideRole,
  other: SideRole,
): Promise<ChangedFile | undefined> {
  const { [role]: path, [other]: otherPath } = change.paths;
  if (path === undefined) return undefined;
  const text = texts[role].get(path);
  const otherText = otherPath === undefined ? "" : texts[other].get(otherPath);
  if (text === undefined || otherText === undefined) return undefined;

  const wholeFile = { [role]: { start: 1, count: text.split("\n").length }, [other]: { start: 1, count: 0 } };
  const hunks = otherPath === undefined ? [wholeFile as unknown as Hunk] : await change.hunks();
  const edits = hunks.map((hunk) => ({ here: hunk[role], there: hunk[other] }));
  const file = { path, text, spans: edits.map(({ here }) => here) };
  const [ours, theirs] = [outlineOf(path, text), outlineOf(path, otherText)];
  if (!ours) return { ...file, lines: new Map(), hasOtherEffect: true };

  const { lines, removesTopLevelCode } = changedLines(edits, ours, theirs);
  const isMoved = otherPath !== undefined && otherPath !== path;
  return { ...file, lines, hasOtherEffect: removesTopLevelCode || isMoved || !theirs || kindOf(path) === "markup" };
}

function changedLines(edits: { here: Span; there: Span }[], ours: Outline, theirs: Outline | undefined) {
  const lines = new Map<number, ChangedLine>();
  let removesTopLevelCode = false;
  for (const { here, there } of edits) {
    if (theirs && bareText(ours, here) === bareText(theirs, there)) continue;
    const [added, removed] = [codeIn(ours, here), theirs ? codeIn(theirs, there) : []];
    for (const [number, line] of added) lines.set(number, { ...line, edit: removed.length > 0 ? "replaced" : "added" });
    if (added.length > 0) continue;
    if (removed.some(([, line]) => !line.inFunction)) removesTopLevelCode = true;
    else if (removed.length > 0) {
      const [number, line] = neighbourOf(here, ours) ?? [];
      if (number && line) lines.set(number, { ...line, edit: "removed" });
      else removesTopLevelCode = true;
    }
  }
  return { lines, removesTopLevelCode };
}

/** The nearest line of code in a function. At equal distance, the one that now stands in the removed code's place. */
function neighbourOf({ start, count }: Span, { code, bareLines }: Outline): [number, CodeLine] | undefined {
  for (let distance = 0; distance < bareLines.length; distance += 1) {
    for (const number of [start + count + distance, start - 1 - distance]) {
      const line = code.get(number);
      if (line?.inFunction) return [number, line];
    }
  }
  return undefined;
}

function codeIn({ code }: Outline, { start, count }: Span): [number, CodeLine][] {
  return Array.from({ length: count }, (_, index) => start + index).flatMap((number) => {
    const line = code.get(number);
    return line ? [[number, line] as [number, CodeLine]] : [];
  });
}

/** Equal where only comments or indentation changed. */
function bareText({ bareLines }: Outline, { start, count }: Span): string {
  const lines = bareLines.slice(start - 1, start - 1 + count).map((line) => line.trim());
  return lines.filter(Boolean).join("\n");
}

function outlineOf(path: string, text: string): Outline | undefined {
  const kind = kindOf(path);
  return kind === "other" ? undefined : outline(path, kind === "markup" ? scriptsOf(text) : text);
}

async function readTexts(source: Source, paths: Set<string | undefined>): Promise<Map<string, string>> {
  const blobs = (await source.blobs()).filter(({ path, size }) => paths.has(path) && size <= maxFileBytes);
  const texts = new Map<string, string>();
  for await (const [{ path }, bytes] of source.contents(blobs)) {
    if (!bytes.includes(0)) texts.set(path, new TextDecoder().decode(bytes).replaceAll("\r\n", "\n"));
  }
  return texts;
}
