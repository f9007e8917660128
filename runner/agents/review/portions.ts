import type { FileDiff } from "../tools/briefing.ts";

/** In characters. A small model still follows this much. */
export const portionSize = 24_000;
const maxPortions = 8;

/** Shares a change out among readers. A file that is too long for one is cut between lines. */
export function portionsOf(files: FileDiff[]): { portions: FileDiff[][]; unread: string[] } {
  const portions: FileDiff[][] = [];
  let room = 0;
  for (const file of files) {
    let part: FileDiff | undefined;
    const size = file.lines.join("\n").length;
    if (size > room && size <= portionSize) room = 0;
    for (const line of file.lines) {
      if (line.length > room) [room, part] = [portionSize, undefined];
      if (room === portionSize) portions.push([]);
      if (!part) {
        part = { ...file, lines: [] };
        portions.at(-1)?.push(part);
      }
      part.lines.push(line);
      room -= line.length + 1;
    }
  }
  const runs = ({ isInert }: FileDiff) => !isInert;
  const unread = portions.slice(maxPortions).flat().filter(runs);
  return {
    portions: portions.slice(0, maxPortions).filter((portion) => portion.some(runs)),
    unread: [...new Set(unread.map(({ path }) => path))],
  };
}
