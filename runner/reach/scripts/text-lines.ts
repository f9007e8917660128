/** Lines count from 1 and columns from 0, as in source maps. */
export interface Position {
  line: number;
  column: number;
}

/** The offset at which each line starts. */
export function lineStarts(text: string): number[] {
  const starts = [0];
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) starts.push(at + 1);
  return starts;
}

/** Loaders and browsers drop a byte order mark, and may change line ends. */
export const normalised = (text: string): string => text.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");

/** Whether `text` is `file` with some of it blanked and a comment added, as when Node strips types. */
export function keepsLayout(text: string, file: string): boolean {
  const lines = normalised(text).split("\n");
  return file
    .trimEnd()
    .split("\n")
    .every((line, index) => lines[index]?.length === line.length);
}
