import type { Fix, Report } from "../crds/report.ts";
import { oneLine } from "../lib/text.ts";
import { type ReadEvidence, weightiestFirst } from "./select.ts";

/** The text of patch files, by evidence path. */
export type Patches = ReadonlyMap<string, string>;

const maxPatches = 20;
export const maxPatchBytes = 64 * 1024;

/** One that is missing or too large is left out. */
export async function readPatches({ findings }: Report, read: ReadEvidence): Promise<Patches> {
  const paths = new Set(weightiestFirst(findings).flatMap(({ fix }) => fix?.patch ?? []));
  const patches = new Map<string, string>();
  for (const path of [...paths].slice(0, maxPatches)) {
    const content = await read(path).catch(() => undefined);
    if (content?.length && content.length <= maxPatchBytes) patches.set(path, content.toString());
  }
  return patches;
}

/** Only the patch file has the lines that go. Without it, the edits say what takes their place. */
export function fixDiff({ patch, edits }: Fix, patches?: Patches): string {
  const hunks = () =>
    edits.map(({ file, line, endLine, text }) => {
      const lines = text === "" ? [] : text.replace(/\n$/, "").split("\n");
      const place = `${oneLine(file)}:${line}${endLine > line ? `-${endLine}` : ""}`;
      return [`@@ ${place} ${lines.length > 0 ? "becomes" : "is removed"} @@`, ...lines.map((each) => `+${each}`)];
    });
  return patches?.get(patch)?.replace(/\r?\n$/, "") ?? hunks().flat().join("\n");
}
